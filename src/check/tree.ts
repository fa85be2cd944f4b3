// The document as its publisher wrote it. The parsed feed will not do: there, faults are already repaired.
import { Parser } from "htmlparser2";
import { NAMESPACES } from "../formats/write/xml.js";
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

const PREFIXES = new Map(Object.entries(NAMESPACES).map(([prefix, uri]) => [uri, prefix]));

export const child = (parent: Element | undefined, name: string): Element | undefined =>
  parent?.children.find((element) => element.name === name);

export const childrenNamed = (parent: Element | undefined, ...names: string[]): Element[] =>
  parent?.children.filter((element) => names.includes(element.name)) ?? [];

/** The document's top-level elements. */
export function readTree(text: string): Element[] {
  const top: Element[] = [];
  const open: { element: Element; declared: string[] }[] = [];
  const scopes = new Map<string, string[]>();
  const resolve = (prefix: string) => scopes.get(prefix ? `xmlns:${prefix}` : "xmlns")?.at(-1) ?? "";
  const lineEnds = /\r\n?|\n/g;
  let lineEnd = lineEnds.exec(text);
  let line = 1;
  let lineStart = 0;
  let own = "";

  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        for (; lineEnd && lineEnd.index < parser.startIndex; lineEnd = lineEnds.exec(text)) {
          line++;
          lineStart = lineEnd.index + lineEnd[0].length;
        }
        const declared = Object.keys(attributes).filter((name) => name.startsWith("xmlns"));
        for (const name of declared) scopes.set(name, [...(scopes.get(name) ?? []), attributes[name] ?? ""]);
        const local = tag.slice(tag.indexOf(":") + 1);
        const prefix = tag.slice(0, -local.length).slice(0, -1);
        const namespace = resolve(prefix);
        // RSS 1.0's root is RDF's; its own namespace is the default one.
        if (open.length === 0) own = local === "RDF" ? resolve("") : namespace;
        else if (open.length === 1 && local === "channel") own = namespace;
        const isOwn = namespace === own && (namespace !== "" || !prefix);
        const name = isOwn || open.length === 0 ? local : `${PREFIXES.get(namespace) ?? prefix}:${local}`;
        const place = { line, column: parser.startIndex - lineStart + 1 };
        const element = { name, namespace, attributes, text: "", children: [], place };
        (open.at(-1)?.element.children ?? top).push(element);
        open.push({ element, declared });
      },
      ontext(data) {
        const element = open.at(-1)?.element;
        if (element) element.text += data;
      },
      onclosetag() {
        const closed = open.pop();
        if (!closed) return;
        closed.element.text = closed.element.text.trim();
        for (const name of closed.declared) scopes.get(name)?.pop();
      },
    },
    { xmlMode: true },
  );
  parser.end(text);
  return top;
}
