// Reads an element's content as text or HTML, however its publisher escaped it.
import { decodeReferences, withoutControls } from "../characters.js";
import { decodeBase64 } from "../decode.js";
import { escapeHtml, textToHtml } from "../escape.js";
import { htmlToText } from "../html-line.js";
import { childrenOf, type Element, writtenIn } from "./elements.js";

const MARKUP =
  /<!\[CDATA\[|<!--|<\?[a-z][^<>]*>|<(\/?)(?:[a-z_][\w.-]*:)?([a-z][\w.-]*)(?=[\s/>])((?:[^<>"']*(?:"[^"<]*"|'[^'<]*')){0,100}[^<>]*)>/gi;
const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/i;
const LOOKS_LIKE_HTML = /<\/[a-z]\w*>|<(?:br|p|img|hr)[\s/>]/i;

interface Parts {
  text(written: string, at: number): string;
  cdata(text: string): string;
  tag(written: string, name: string, attributes: string, closing: boolean): string;
}

/** Rewrites the content of an element that has CDATA sections, comments or tags. */
function rewrite({ source, start, end }: Element, parts: Parts): string {
  const written = source.text.slice(start, end);
  let result = "";
  let position = 0;
  MARKUP.lastIndex = 0;
  for (let match = MARKUP.exec(written); match; match = MARKUP.exec(written)) {
    if (match.index > position) result += parts.text(written.slice(position, match.index), start + position);
    position = MARKUP.lastIndex;
    if (match[2]) result += parts.tag(match[0], match[2], match[3] ?? "", match[1] === "/");
    else if (match[0][1] === "!") {
      const isCdata = match[0][2] === "[";
      const close = written.indexOf(isCdata ? "]]>" : "-->", position);
      const inside = close < 0 ? written.slice(position).replace(/\]\]? ?>?$/, "") : written.slice(position, close);
      if (isCdata) result += parts.cdata(inside);
      position = close < 0 ? written.length : close + 3;
      MARKUP.lastIndex = position;
    }
  }
  return position < written.length ? result + parts.text(written.slice(position), start + position) : result;
}

/** The content where it is plain text or one CDATA section, as nearly all is. */
function simpleText({ source, start, end, hasMarkup, isCdata }: Element): string | undefined {
  const written = source.text.slice(start, end);
  if (isCdata) return written;
  if (!hasMarkup) return source.decode(written, start);
  // A template has wrapped a section around text that has a "]]>" of its own, or that is a section itself.
  const whole = written.trim();
  if (!whole.startsWith("<![CDATA[") || !whole.endsWith("]]>")) return undefined;
  if (!whole.replace(/<!\[CDATA\[.*?\]\]>/gs, "").includes("]]>")) return undefined;
  source.repairs.note("unclosed-section", start);
  return whole.slice(9, -3).replace(/^\s*<!\[CDATA\[(.*)\]\]>\s*$/s, "$1");
}

const same = (text: string): string => text;

/** An element's text, trimmed, with child tags dropped. Undefined where there is none. */
export function textOf(element: Element): string | undefined {
  return (simpleText(element) ?? mixedText(element)).trim() || undefined;
}

function mixedText(element: Element): string {
  const { source, start, end } = element;
  const closed = new Set(source.text.slice(start, end).match(/(?<=<\/(?:\w{1,20}:)?)[\w.-]+(?=\s*>)/g));
  return rewrite(element, {
    text(written, at) {
      if (written.includes("<")) source.repairs.note("bare-less-than", at + written.indexOf("<"));
      return source.decode(written, at);
    },
    cdata: same,
    tag(written, name, attributes, closing) {
      if (/^(?:br|p|div|li)$/i.test(name)) return " ";
      if (closing || closed.has(name) || attributes.endsWith("/") || VOID.test(name)) return "";
      // As in "Vec<Seed>".
      source.repairs.note("bare-less-than", start);
      return written;
    },
  });
}

/** Text as RSS titles have it: publishers escape it once or twice, and nothing tells which. */
export function titleOf(element: Element): string | undefined {
  const text = textOf(element);
  return text?.includes("&") ? decodeReferences(text).trim() || undefined : text;
}

/** Plain text from a field in which some publishers put HTML. */
export function proseOf(element: Element): string | undefined {
  const text = textOf(element);
  if (text?.includes("<") && LOOKS_LIKE_HTML.test(text)) return htmlToText(text) || undefined;
  return text && (decodeReferences(text).trim() || undefined);
}

function htmlTag(_written: string, name: string, attributes: string, closing: boolean): string {
  if (closing) return VOID.test(name) ? "" : `</${name}>`;
  const own = attributes.includes("xmlns")
    ? attributes.replace(/\sxmlns(?::[\w.-]+)?\s*=\s*(?:"[^"]*"|'[^']*')/g, "")
    : attributes;
  if (!own.endsWith("/")) return `<${name}${own}>`;
  return `<${name}${own.slice(0, -1).trimEnd()}>${VOID.test(name) ? "" : `</${name}>`}`;
}

/** The HTML that an element holds, whether escaped, in CDATA or, wrongly, as it is. */
export function htmlOf(element: Element): string | undefined {
  const html = (simpleText(element) ?? mixedHtml(element)).trim();
  // A section that was itself escaped or nested would hide the text in a browser.
  const isSection = html[1] === "!" && html.startsWith("<![CDATA[") && html.endsWith("]]>");
  return (isSection ? html.slice(9, -3).trim() : html) || undefined;
}

function mixedHtml(element: Element): string {
  const { source, start, end } = element;
  const written = source.text.slice(start, end);
  // The first tag, escaped or not, tells how the rest is written.
  const isEscaped = !/&lt;[a-z!]|<!\[CDATA\[|(<\/?[a-z])/i.exec(written.replace(/<!--.*?(?:-->|$)/gs, ""))?.[1];
  return rewrite(element, {
    text: isEscaped ? (text, at) => source.decode(text, at) : same,
    cdata: same,
    tag(...tag) {
      source.repairs.note("unescaped-html", start);
      return htmlTag(...tag);
    },
  });
}

/** Inline XHTML as HTML, without its wrapping `div`. */
export function xhtmlOf(element: Element): string | undefined {
  // Some publishers call it XHTML and put it in CDATA.
  if (element.isCdata || /^\s*<!\[CDATA\[/.test(writtenIn(element))) return htmlOf(element);
  const html = rewrite(element, { text: same, cdata: escapeHtml, tag: htmlTag }).trim();
  return unwrap(html).trim() || undefined;
}

function unwrap(html: string): string {
  const opener = /^<div(?:\s[^>]*)?>/.exec(html)?.[0];
  if (!opener || !html.endsWith("</div>")) return html;
  const inner = html.slice(opener.length, -6);
  let depth = 0;
  for (const [tag] of inner.matchAll(/<\/?div\b/g)) {
    depth += tag === "<div" ? 1 : -1;
    if (depth < 0) return html;
  }
  return inner;
}

/** An Atom text construct or content, decoded by its mode. */
function constructOf(element: Element): { value: string | undefined; isHtml: boolean } {
  const written = element.attributes?.get("type");
  const mode = element.attributes?.get("mode")?.toLowerCase();
  if (written === "html" && !mode) return { value: htmlOf(element), isHtml: true };
  const type = written?.toLowerCase().trim() ?? "";
  const isHtml = type.includes("html");
  if (type.startsWith("multipart/")) {
    const choices = childrenOf(element).filter((child) => !child.attributes?.get("type")?.match(/multipart/i));
    const constructs = choices.map(constructOf).filter(({ value }) => value);
    return constructs.find((construct) => construct.isHtml) ?? constructs[0] ?? { value: undefined, isHtml };
  }
  const isBinary = !mode && /^(?:application|image|audio|video)\/(?!.*(?:html|xml\b))/.test(type);
  if (mode === "base64" || (isBinary && !/[^\w+/=\s]/.test(textOf(element) ?? ""))) {
    if (/^(?:image|audio|video)\/|pdf|zip/.test(type)) return { value: undefined, isHtml };
    const text = decodeBase64(textOf(element) ?? "");
    return { value: withoutControls(text).trim() || undefined, isHtml };
  }
  if (isHtml) {
    const isInline = type.includes("xhtml") && mode !== "escaped" && element.hasMarkup;
    const isOnlyText = type === "xhtml" && !element.hasMarkup && !element.isCdata;
    if (isOnlyText && !/&lt;\/\w+&gt;/.test(writtenIn(element))) return { value: textOf(element), isHtml: false };
    return { value: isInline || (mode === "xml" && element.hasMarkup) ? xhtmlOf(element) : htmlOf(element), isHtml };
  }
  // Child elements are markup, whatever the type says.
  const inside = element.hasMarkup ? writtenIn(element) : "";
  if (/^\s*<[a-z]/i.test(inside) || (/<\/[a-z]/i.test(inside) && !inside.includes("<![CDATA["))) {
    return { value: xhtmlOf(element), isHtml: true };
  }
  return { value: textOf(element), isHtml };
}

export function atomTextOf(element: Element): string | undefined {
  if (!element.attributes) return textOf(element);
  const { value, isHtml } = constructOf(element);
  return value && isHtml ? htmlToText(value) || undefined : value;
}

export function atomHtmlOf(element: Element): string | undefined {
  const { value, isHtml } = constructOf(element);
  if (!value || isHtml) return value;
  // This type says nothing of what was encoded.
  const isUntyped = element.attributes?.get("type") === "application/octet-stream";
  return isUntyped && LOOKS_LIKE_HTML.test(value) ? value : textToHtml(value);
}

/** HTML from a field that is known to be plain text. */
export function plainHtmlOf(element: Element): string | undefined {
  const text = textOf(element);
  return text && textToHtml(text);
}

/** HTML from a field that should be plain text, but in which some publishers put HTML. */
export function looseHtmlOf(element: Element): string | undefined {
  const html = htmlOf(element);
  if (element.attributes?.get("type")?.includes("html")) return html;
  return !html || LOOKS_LIKE_HTML.test(html) ? html : textToHtml(decodeReferences(html));
}
