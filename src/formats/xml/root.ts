// Finds the root element, and tells what kind of document it is.
import { spells } from "./attributes.js";
import { createElement, type Element, readDocument } from "./elements.js";
import { Scope } from "./namespaces.js";
import type { Source } from "./source.js";
import { type StartTag, skipSpace } from "./tag.js";

const ROOTS = ["rss", "feed", "rdf", "channel", "entry", "opml", "redirect"] as const;
const HTML_TAG =
  /^(?:html|head|body|title|meta|link|script|style|div|span|p|h[1-6]|br|b|a|pre|table|font|center|img|form)$/;

const QUOTING = /^(?:script|style|textarea|pre|code|xmp)$/;

export interface XmlRoot {
  kind: (typeof ROOTS)[number];
  element: Element;
  selfClosing: boolean;
}

export type Root = XmlRoot | { kind: "html" | "empty" | "other"; element?: undefined };

/** Reads the document below its root, and hands over each entry as it ends. */
export function readRoot({ element, selfClosing }: XmlRoot, onEntry: (entry: Element) => void): void {
  const { text, repairs } = element.source;
  const end = selfClosing ? element.start : readDocument(element, onEntry);
  if (end < 0 || skipSpace(text, end) >= text.length) return;
  const afterRoot = text.slice(end).replace(/<!--.*?(?:-->|$)|<\?.*?(?:\?>|$)/gs, "");
  if (/[^\s>]/.test(afterRoot)) repairs.note("junk-after-root", end);
}

/** Finds the root element, past any junk such as a server's error messages, and says what the document is. */
export function findRoot(source: Source): Root {
  const { text } = source;
  let junk = -1;
  let firstTag: string | undefined;
  let inPage = false;
  let quoting: string | undefined;
  let position = 0;
  for (let at = text.indexOf("<"); at >= 0; at = text.indexOf("<", position)) {
    if (junk < 0 && at > position && text.slice(position, at).trim()) junk = position;
    const next = text[at + 1];
    if (next === "!" || next === "?") {
      if (at > 0 && text.startsWith("<?xml ", at)) {
        junk = Math.max(junk, 0);
        inPage = false;
      }
      position = skipProlog(source, at);
      continue;
    }
    const tag = source.startTag(at);
    position = tag?.end ?? at + 1;
    if (spells(text, at, "</html")) inPage = false;
    if (quoting && spells(text, at, `</${quoting}`)) quoting = undefined;
    if (!tag) continue;
    const written = text.slice(at + 1, tag.nameEnd);
    const local = written.slice(written.indexOf(":") + 1).toLowerCase();
    const kind = ROOTS.find((root) => root === local);
    if (kind && !inPage && !quoting && isConvincing(source, kind, tag, firstTag === undefined)) {
      if (junk >= 0) source.repairs.note("junk-before-root", junk);
      const element = createElement(source, tag, at, Scope.outermost());
      // RDF's own elements are not the format's: there, the default namespace is.
      element.scope = element.scope.owning(kind === "rdf" ? tag.attributes?.get("xmlns") : element.name.uri);
      return { kind, element, selfClosing: tag.selfClosing };
    }
    // A page that shows or mentions a feed is still a page.
    inPage ||= local === "head" || local === "title";
    if (!tag.selfClosing && QUOTING.test(local)) quoting ??= local;
    firstTag ??= local;
    if (junk < 0) junk = at;
  }
  if (firstTag !== undefined)
    return { kind: HTML_TAG.test(firstTag) || /<!doctype html/i.test(text) ? "html" : "other" };
  return { kind: junk < 0 && !text.slice(position).trim() ? "empty" : "other" };
}

/** Skips a comment, instruction or DOCTYPE. A DOCTYPE's own declarations are never read. */
function skipProlog(source: Source, at: number): number {
  const end = source.skipSection(at);
  if (end < 0) return at + 2;
  const hasSubset = /^<!doctype[^[]*\[/i.test(source.text.slice(at, end));
  if (!hasSubset) return end;
  const closer = /\]\s*>|$/g;
  closer.lastIndex = at;
  closer.test(source.text);
  return closer.lastIndex;
}

/** After other tags, a root's name alone proves nothing. */
function isConvincing(source: Source, kind: string, tag: StartTag, isFirst: boolean): boolean {
  const declares = (uri: RegExp) => tag.attributes?.values.some((value) => uri.test(value)) ?? false;
  if (kind === "entry") return isFirst && declares(/atom/i);
  if (isFirst || kind === "opml") return true;
  if (kind === "channel") return false;
  if (kind === "feed") return declares(/atom/i);
  if (kind === "rdf") return declares(/purl\.org\/rss\/1\.0\/?$|netscape/i);
  return /^\s*<(?:channel|newLocation)/i.test(source.text.slice(tag.end, tag.end + 200)) || declares(/^\d\.\d+$/);
}
