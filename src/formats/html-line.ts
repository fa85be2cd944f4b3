import { decodeHTML } from "entities/decode";
import { attributesIn, isOutOfSight } from "./body/hidden.js";
import { withoutControls } from "./characters.js";

/**
 * A number for a tag's name that costs no string. Names of up to five letters cannot share one. With src/scan.ts, this
 * takes a tenth off the time to parse real feeds and find their words.
 */
const addLetter = (hash: number, code: number): number => (Math.imul(hash, 37) + (code | 32) - 96) & 0x3fffffff;
const hashOf = (name: string): number => [...name].reduce((hash, letter) => addLetter(hash, letter.charCodeAt(0)), 0);

/** Tags that stand between words. Any other may stand inside one. */
const BLOCKS = new Set(
  `address article aside audio blockquote body br caption center dd details div dl dt figcaption figure footer form h1 h2
  h3 h4 h5 h6 header hr iframe img li main nav ol option p pre section summary table td th tr ul video`
    .split(/\s+/)
    .map(hashOf),
);
/** Elements whose content is not shown, with the pattern of their end tags. */
const HIDDEN = new Map(
  ["script", "style", "template", "annotation"].map((name) => [hashOf(name), new RegExp(`</${name}`, "gi")]),
);
/** Elements that a style may hide, with the pattern of their tags. */
const HIDEABLE = new Map(["div", "span", "p"].map((name) => [hashOf(name), new RegExp(`<(/?)${name}[\\s>]`, "gi")]));
/** Spares most tags the reading of their attributes. */
const MAY_HIDE = /none|hidden|sr-only|screen-reader|katex-html/i;
const ODD_SPACE = / \s+|[^\S ]\s*/g;

/** The words of an HTML fragment on one line, with a space between blocks and without scripts, styles and hidden parts. */
export const htmlToText = (html: string): string => oneLine(htmlToWords(html));

/** The start of `htmlToText`, with more than `least` characters where it has them. It reads no further than that takes. */
export function startOfText(html: string, least: number): string {
  for (let enough = 2 * least; ; enough *= 4) {
    const line = oneLine(htmlToWords(html, enough), least);
    if (line.length > least || enough > html.length) return line;
  }
}

/** Text with single spaces. Given `least`, only its start: more than so many characters, where it has them. */
export function oneLine(words: string, least = words.length): string {
  for (let end = 2 * least + 1; ; end *= 4) {
    const line = words.slice(0, end).replace(ODD_SPACE, " ").trim();
    if (line.length > least || end >= words.length) return line;
  }
}

/**
 * As `htmlToText`, with white space as it is written. It runs on every stored entry, so it jumps from tag to tag and
 * builds no tokens. It stops at the first tag after `enough` characters.
 */
export function htmlToWords(html: string, enough = Infinity): string {
  let text = "";
  let position = 0;
  let needsSpace = false;
  let isClosed = true;
  let at = html.indexOf("<");
  while (at >= 0 && text.length < enough) {
    const next = html.charCodeAt(at + 1);
    let end = next === 47 ? at + 2 : at + 1;
    let code = html.charCodeAt(end);
    if (((code | 32) < 97 || (code | 32) > 122) && next !== 33 && next !== 63) {
      at = html.indexOf("<", at + 1);
      continue;
    }
    if (at > position) {
      if (needsSpace) text += " ";
      text += html.slice(position, at);
      needsSpace = false;
    }
    if (next === 33 && html.startsWith("--", at + 2)) position = past(html, "-->", at + 2);
    else {
      let hash = 0;
      for (; code > 32 && code !== 62 && code !== 47; code = html.charCodeAt(++end)) hash = addLetter(hash, code);
      position = code === 62 ? end + 1 : tagEnd(html, end);
      const tags = code === 62 ? undefined : HIDEABLE.get(hash);
      if (tags && isClosed && hides(html.slice(end, position))) {
        const after = pastElement(html, tags, position);
        // One that is never closed stays, and the search is not made again.
        isClosed = after > position;
        position = after;
      }
      if (BLOCKS.has(hash)) needsSpace = true;
      else if (next !== 47 && end - at > 5) {
        const closer = HIDDEN.get(hash);
        if (closer) {
          closer.lastIndex = position;
          position = closer.test(html) ? past(html, ">", closer.lastIndex) : html.length;
        }
      }
    }
    at = html.indexOf("<", position);
  }
  if (at < 0) text += needsSpace ? ` ${html.slice(position)}` : html.slice(position);
  if (!text.includes("&")) return text;
  return text.includes("&#") ? withoutControls(decodeHTML(text)) : decodeHTML(text);
}

/** Whether a start tag's attributes hide its element. KaTeX repeats a formula in a `katex-html`. */
function hides(written: string): boolean {
  if (!MAY_HIDE.test(written)) return false;
  const attributes = attributesIn(written);
  return attributes.class === "katex-html" || isOutOfSight(attributes);
}

/** Just past the end tag of the element whose content starts at `from`. Where it has none, `from`. */
function pastElement(html: string, tags: RegExp, from: number): number {
  tags.lastIndex = from;
  let depth = 1;
  for (let tag = tags.exec(html); tag; tag = tags.exec(html)) {
    depth += tag[1] ? -1 : 1;
    if (depth === 0) return past(html, ">", tag.index);
  }
  return from;
}

function past(html: string, closer: string, from: number): number {
  const at = html.indexOf(closer, from);
  return at < 0 ? html.length : at + closer.length;
}

/** Just past the `>` that ends a tag; one in a quoted value does not. */
function tagEnd(html: string, from: number): number {
  for (let at = from; at < html.length; at++) {
    const code = html.charCodeAt(at);
    if (code === 62) return at + 1;
    if (code !== 61) continue;
    while (html.charCodeAt(at + 1) <= 32) at++;
    const quote = html[at + 1];
    if (quote === '"' || quote === "'") at = Math.max(at, html.indexOf(quote, at + 2));
  }
  return html.length;
}
