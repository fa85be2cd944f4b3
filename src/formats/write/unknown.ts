// Writes back the elements that `parseFeed` gives as `unknownElements`.

import type { Media, UnknownElement } from "../model.js";
import { NAMESPACES, USUAL_PREFIXES } from "../xml/namespaces.js";
import type { Draft } from "./input.js";
import { attr, escapeText, type XmlWriter } from "./xml.js";

type Tree = Draft<UnknownElement>;
export type Unknown = readonly Tree[] | undefined;

const PART = "[A-Za-z_\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u3001-\\ud7ff]";
const WORD = `${PART}(?:${PART}|[\\d.\\xb7-])*`;
const NAME = new RegExp(`^(?:(${WORD}):)?(${WORD})$`);
const USUAL = new Map(Object.entries(NAMESPACES));

/** The name under its namespace's usual prefix, whatever the source called it. */
const usualName = ({ name, namespace = "" }: Tree): string =>
  USUAL_PREFIXES.has(namespace) ? `${USUAL_PREFIXES.get(namespace)}:${name.slice(name.indexOf(":") + 1)}` : name;

/** Whether the element is among the unknown ones, which then hold more of it than the model does. */
export const holds = (unknown: Unknown, name: string): boolean =>
  unknown?.some((tree) => usualName(tree) === name) ?? false;

export const without = (unknown: Unknown, name: string): Unknown => unknown?.filter((tree) => usualName(tree) !== name);

const flatten = (tree: Tree): Tree[] => [tree, ...(tree.children?.flatMap(flatten) ?? [])];

/** The Media RSS that is not also in an unknown `media:group` or `media:content`, where it would be written twice. */
export function mediaBeside(media: Draft<Media>, unknown: Unknown, base: string | undefined): Draft<Media> {
  if (!unknown?.length) return media;
  const trees = unknown.filter((tree) => usualName(tree).startsWith("media:")).flatMap(flatten);
  const written = new Set(
    trees.flatMap((tree) => {
      const value = tree.attributes?.url?.trim() ?? tree.text ?? "";
      return [value, URL.parse(value, base)?.href].map((form) => `${usualName(tree)} ${form}`);
    }),
  );
  const isNew = (name: string, value: string | undefined) => !written.has(`media:${name} ${value}`);
  return {
    title: isNew("title", media.title) ? media.title : undefined,
    description: isNew("description", media.description) ? media.description : undefined,
    contents: media.contents?.filter(({ url }) => isNew("content", url)),
    thumbnails: media.thumbnails?.filter(({ url }) => isNew("thumbnail", url)),
  };
}

/** RDF allows no name without a namespace, no text beside attributes, and only one node inside a property. */
export function isRdf({ namespace, attributes = {}, text, children = [] }: Tree): boolean {
  const names = Object.keys(attributes).filter((name) => !name.startsWith("xml"));
  if (!namespace || !names.every((name) => name.includes(":"))) return false;
  if (names.some((name) => /:(?:parseType|datatype)$/.test(name))) return true;
  if (children.length === 0) return !text || names.length === 0;
  return (
    children.length === 1 && names.length === 0 && (children[0]?.children ?? []).every(isRdf) && !children[0]?.text
  );
}

/** An element or attribute whose name XML does not allow is left out. */
export function writeUnknown(xml: XmlWriter, unknown: Unknown): void {
  for (const tree of unknown ?? []) xml.markup(markupOf(xml, tree, new Map()));
}

/** `outer` has the namespaces that enclosing unknown elements declare, by prefix. The default one's is "". */
function markupOf(xml: XmlWriter, tree: Tree, outer: ReadonlyMap<string, string>): string {
  if (tree.name === "#text") return escapeText(`${tree.text ?? ""}`);
  const [, written = "", local] = NAME.exec(tree.name) ?? [];
  const namespace = tree.namespace ?? (written ? USUAL.get(written) : "");
  if (!local || namespace === undefined || (written && !namespace) || /^xml(?:ns)?$/.test(written)) return "";

  const declared = new Map<string, string>();
  const used = new Map<string, string>();
  /** Whether the prefix can stand for the namespace in this tag. It is declared on the root where that is free. */
  const bind = (prefix: string, uri: string): boolean => {
    if (used.has(prefix)) return used.get(prefix) === uri;
    used.set(prefix, uri);
    const inForce = outer.get(prefix) ?? (prefix ? xml.declare(prefix, uri) : xml.namespace);
    if (inForce !== uri) declared.set(prefix, uri);
    return true;
  };
  // Many readers ignore namespaces, and would take Atom's unprefixed <link> for RSS's.
  const prefix = namespace === xml.namespace ? "" : (USUAL_PREFIXES.get(namespace) ?? written);
  bind(prefix, namespace);

  let attributes = "";
  for (const [name, value] of Object.entries(tree.attributes ?? {})) {
    const [isName, prefix] = NAME.exec(name) ?? [];
    if (!isName || name === "xmlns" || prefix === "xmlns") continue;
    const uri = prefix && (tree.attributes[`xmlns:${prefix}`] || (prefix === written ? namespace : USUAL.get(prefix)));
    if (name === "url" && usualName(tree).startsWith("media:")) attributes += xml.link(name, value);
    else if (!prefix || prefix === "xml" || (uri && bind(prefix, uri))) attributes += attr(name, value);
  }
  const name = prefix ? `${prefix}:${local}` : local;
  const declarations = [...declared].map(([prefix, uri]) => attr(prefix ? `xmlns:${prefix}` : "xmlns", uri)).join("");
  const inner = declared.size > 0 ? new Map([...outer, ...declared]) : outer;
  const content =
    escapeText(`${tree.text ?? ""}`) + (tree.children ?? []).map((child) => markupOf(xml, child, inner)).join("");
  return `<${name}${declarations}${attributes}${content ? `>${content}</${name}>` : "/>"}`;
}
