// The document as its publisher wrote it. The parsed feed will not do: there, faults are already repaired.
import { Parser } from "htmlparser2";
import { placesIn } from "../formats/repairs.js";
import { USUAL_PREFIXES } from "../formats/xml/namespaces.js";
import type { Place } from "./finding.js";

export interface Element {
  /** Bare in the format's own namespace, else with the namespace's usual prefix, whatever the document's is. */
  name: string;
  namespace: string;
  attributes: Record<string, string | undefined>;
  /** Its own text, trimmed. */
  text: string;
  children: Element[];
  place: Place;
}

/** The tokenizer's time for a tag grows with the number of open ones. */
const DEEPEST = 1000;

export const XHTML = "http://www.w3.org/1999/xhtml";

export const child = (parent: Element | undefined, name: string): Element | undefined =>
  parent?.children.find((element) => element.name === name);

export const childrenNamed = (parent: Element | undefined, ...names: string[]): Element[] =>
  parent?.children.filter((element) => names.includes(element.name)) ?? [];

const FORBIDDEN_REFERENCE = /^&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));/i;

/**
 * The document's top-level elements, or nothing where they nest too deeply to be read. `onFault` hears of bad XML
 * that `parseFeed` reads without a repair.
 */
export function readTree(text: string, onFault: (place: Place, message: string) => void): Element[] | undefined {
  const top: Element[] = [];
  const open: { element: Element; declared: string[] }[] = [];
  const scopes = new Map<string, string[]>();
  const resolve = (prefix: string) => scopes.get(prefix ? `xmlns:${prefix}` : "xmlns")?.at(-1) ?? "";
  const placeOf = placesIn(text);
  let own = "";
  let attributeCount = 0;
  let inCdata = false;

  const parser = new Parser(
    {
      onattribute: () => attributeCount++,
      oncdatastart() {
        inCdata = true;
      },
      oncdataend() {
        inCdata = false;
      },
      onopentag(tag, attributes) {
        const declared = Object.keys(attributes).filter((name) => name.startsWith("xmlns"));
        for (const name of declared) scopes.set(name, [...(scopes.get(name) ?? []), attributes[name] ?? ""]);
        const local = tag.slice(tag.indexOf(":") + 1);
        const prefix = tag.slice(0, -local.length).slice(0, -1);
        const namespace = resolve(prefix);
        // RSS 1.0's root is RDF's; its own namespace is the default one.
        if (open.length === 0) own = local === "RDF" ? resolve("") : namespace;
        else if (open.length === 1 && local === "channel") own = namespace;
        const isOwn = namespace === own && (namespace !== "" || !prefix);
        const name = isOwn || open.length === 0 ? local : `${USUAL_PREFIXES.get(namespace) ?? prefix}:${local}`;
        const place = placeOf(parser.startIndex);
        if (attributeCount > Object.keys(attributes).length)
          onFault(place, "This element has an attribute twice. Remove one.");
        attributeCount = 0;
        const element = { name, namespace, attributes, text: "", children: [], place };
        (open.at(-1)?.element.children ?? top).push(element);
        if (open.push({ element, declared }) <= DEEPEST) return;
        onFault(place, `More than ${DEEPEST} elements are open here. Close them, or escape the HTML.`);
        parser.pause();
      },
      ontext(data) {
        const element = open.at(-1)?.element;
        if (!element) return;
        element.text += data;
        if (inCdata) return;
        if (data.includes("]]>")) onFault(element.place, "This element's text holds ]]>. Write ]]&gt;.");
        if (data.length === 1 && FORBIDDEN_REFERENCE.test(text.slice(parser.startIndex, parser.startIndex + 16))) {
          onFault(element.place, "This element refers to a control character, which XML does not allow. Remove it.");
        }
      },
      onclosetag(_, isImplied) {
        const closed = open.pop();
        if (!closed) return;
        if (isImplied && text[parser.endIndex - 1] !== "/") {
          onFault(closed.element.place, "This element has no end tag that is spelt the same. Add one.");
        }
        closed.element.text = closed.element.text.trim();
        for (const name of closed.declared) scopes.get(name)?.pop();
      },
    },
    { xmlMode: true },
  );
  parser.end(text);
  return open.length > DEEPEST ? undefined : top;
}
