// Reads and writes lists of subscriptions in OPML.

import { GodwitError } from "../errors.js";
import { groupBy } from "../groups.js";
import { withoutControls, withoutLoneSurrogates } from "./characters.js";
import { decodeXml, GARBLED } from "./decode.js";
import { escapeHtml } from "./escape.js";
import { checkCount, checkDepth, checkSize } from "./limits.js";
import { isWebUrl } from "./urls.js";
import { compact, put } from "./values.js";
import type { Attributes } from "./xml/attributes.js";
import { findRoot, type Root } from "./xml/root.js";
import { Source } from "./xml/source.js";
import type { StartTag } from "./xml/tag.js";

/** One subscription of an OPML file. */
export interface Outline {
  url: string;
  title?: string;
  siteUrl?: string;
  /** Nested folders are joined as "A/B". */
  folder?: string;
  paused?: boolean;
  /** Where the address is a web page that is followed as a feed: the CSS selector for its posts, or "" for none yet. */
  pageSelector?: string;
  /** Only on request: all that the line says, by lower-case names such as `miniflux:useragent`. */
  attributes?: Record<string, string>;
}

export interface Opml {
  title?: string;
  /** In document order. A feed that stands in two folders is listed twice. */
  outlines: Outline[];
  /** Lines that name no feed that can be fetched, each with the reason. */
  skipped: { title?: string; reason: string }[];
  /** What is wrong with the file as a whole. */
  warnings: string[];
}

const MINIFLUX = "https://miniflux.app/opml";
const SCRAPER = /xpath|json\+dot/i;
const LONGEST_FOLDER = 1000;
/** Such as a link in a description, whose quotes would end the value around it. */
const RAW_HTML = /<(?!(?:outline|opml|rss|feed|html)\b)[a-z]\w*\s+[\w-]+="[^"<>]*"[^<>]*>/gi;

/**
 * Reads a list of subscriptions. A broken line never stops the others. With `attributes`, each outline has its
 * attributes, and FreshRSS's scrapers are listed too.
 *
 * @throws {GodwitError} `not-opml` where the document is something else.
 */
export function parseOpml(input: Uint8Array | string, options: { attributes?: boolean } = {}): Opml {
  checkSize(input);
  const source = new Source(decodeXml(input).replace(RAW_HTML, (tag) => tag.replaceAll('"', "&quot;")));
  const { text } = source;
  const root = findRoot(source);
  if (root.kind !== "opml") throw new GodwitError("not-opml", `The file is ${describe(root, text)}, not OPML.`);

  const opml: Opml = { outlines: [], skipped: [], warnings: [] };
  const marks = readMarks(source, root.element.start, opml);
  let unclosed = marks.reduce((sum, mark) => sum + (mark === "end" ? -1 : Number(!mark.selfClosing)), 0);
  /** For each open outline, the folder of what is inside it. */
  const folders: (string | undefined)[] = [];
  for (const mark of marks) {
    if (mark === "end") {
      folders.pop();
      continue;
    }
    const outer = folders.at(-1);
    const isFeed = addOutline(opml, mark, outer, options.attributes);
    if (mark.selfClosing) continue;
    // Where end tags are lacking, it is feeds that have lost their closing slash.
    if (isFeed && !text.startsWith("</", mark.end) && unclosed-- > 0) continue;
    const label = isFeed ? undefined : (value(mark, "text") ?? value(mark, "title"));
    checkDepth(folders.push(outer && label ? `${outer}/${label}`.slice(0, LONGEST_FOLDER) : (label ?? outer)));
  }
  if (!root.selfClosing && !/<\/(?:body|opml)/i.test(text)) {
    opml.warnings.push("The file is cut off: feeds may be missing.");
  }
  if (text.includes(GARBLED)) {
    opml.warnings.push("Some of the file is not valid in its encoding, so names may be garbled. Save it as UTF-8.");
  }
  const title = /<title>(?:<!\[CDATA\[([^\]<]*)|([^<]*))/i.exec(text);
  put(opml, "title", (title?.[1] ?? source.decode(title?.[2] ?? "", 0)).trim() || undefined);
  return opml;
}

/** The start and end tags of the outlines, in order. */
function readMarks(source: Source, start: number, opml: Opml): (StartTag | "end")[] {
  const { text } = source;
  const marks: (StartTag | "end")[] = [];
  let position = start;
  for (let at = text.indexOf("<", position); at >= 0; at = text.indexOf("<", position)) {
    position = text[at + 1] === "!" ? Math.max(source.skipSection(at), at + 1) : at + 1;
    const name = text.slice(at + 1, source.nameEnd(at + 2)).toLowerCase();
    if (name === "/outline") marks.push("end");
    if (name !== "outline") continue;
    const tag = source.startTag(at);
    if (tag) {
      checkCount(marks.push(tag));
      position = tag.end;
    } else if (source.find(">", at) >= 0) checkCount(opml.skipped.push({ reason: "The line cannot be read." }));
  }
  return marks;
}

const value = ({ attributes }: StartTag, name: string) => attributes?.get(name)?.trim() || undefined;

/** OPML 2.0's `category` is a list such as "/Science/Space,/News". The first is taken for the folder. */
const categoryOf = (tag: StartTag) =>
  value(tag, "category")
    ?.slice(0, LONGEST_FOLDER)
    .split(",")[0]
    ?.replace(/^[\s/]+|[\s/]+$/g, "") || undefined;

const byLowerCaseName = ({ names, values }: Attributes) =>
  Object.fromEntries(names.map((name, at) => [name.toLowerCase(), values[at] ?? ""]).reverse());

/** Adds an outline to the feeds or to the skipped lines. Gives false for a folder. */
function addOutline(opml: Opml, tag: StartTag, folder: string | undefined, whole = false): boolean {
  const { attributes } = tag;
  const title = value(tag, "title") ?? value(tag, "text");
  const type = value(tag, "type") ?? "";
  const isFeedType = /^(?:rss|atom)$/i.test(type);
  const written = value(tag, "xmlurl") ?? (isFeedType ? value(tag, "url") : undefined);
  const skip = (reason: string) => opml.skipped.push(compact({ title, reason })) > 0;
  if (!whole && SCRAPER.test(type)) return skip("It is a FreshRSS scraper of a web page, not a feed.");
  if (!written) {
    const hasAddress = ["xmlurl", "htmlurl", "url"].some((name) => attributes?.get(name) !== undefined);
    return tag.selfClosing && (isFeedType || hasAddress) && skip("It has no feed address.");
  }
  if (written.includes(GARBLED)) return skip("Its address is not valid in the file's encoding.");
  const url = written.replace(/^feed:(?=https?:)/i, "").replace(/^(?:feed|itpc|pcast):\/\//i, "http://");
  const address = /^[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:\/|$)/.test(url) ? `https://${url}` : url;
  // Not `URL.canParse`: once Node 20 has optimised the call, it refuses a host such as bücher.example.
  if (!isWebUrl(address) || !URL.parse(address)) return skip("Its address is not an http or https URL.");
  const siteUrl = value(tag, "htmlurl");
  opml.outlines.push(
    compact({
      url: address,
      title,
      siteUrl: siteUrl && isWebUrl(siteUrl) ? siteUrl : undefined,
      folder: folder ?? categoryOf(tag),
      pageSelector: attributes?.get("pageselector"),
      attributes: whole && attributes ? byLowerCaseName(attributes) : undefined,
      paused: (value(tag, "miniflux:disabled") ?? value(tag, "disabled")) === "true" || undefined,
    }),
  );
  return true;
}

function describe({ kind, element }: Root, text: string): string {
  if (element) return "a feed";
  if (kind === "empty") return "empty";
  if (text.startsWith("PK")) return "a ZIP archive";
  if (/^\s*[{[]/.test(text)) return "JSON";
  if (/^\s*<!DOCTYPE NETSCAPE-Bookmark/i.test(text)) return "a browser's bookmarks";
  if (kind === "html") return "a web page";
  return /^\s*</.test(text) ? "another kind of XML" : "plain text or binary data";
}

const escaped = (text: string) =>
  escapeHtml(withoutLoneSurrogates(withoutControls(text))).replace(/[\t\n\r]/g, (space) => `&#${space.charCodeAt(0)};`);

function feedLine({ url, title, siteUrl, paused, pageSelector }: Outline): string {
  const attributes = { type: "rss", text: title ?? "", title, xmlUrl: url, htmlUrl: siteUrl, pageSelector };
  const written = Object.entries(attributes).map(([key, text]) =>
    text === undefined ? "" : ` ${key}="${escaped(text)}"`,
  );
  return `<outline${written.join("")}${paused ? ' miniflux:disabled="true"' : ""}/>`;
}

/** Writes subscriptions as OPML 2.0. A folder is one outline with its whole name, so that any name reads back. */
export function writeOpml(outlines: readonly Outline[], { title = "Subscriptions" }: { title?: string } = {}): string {
  const body = [...groupBy(outlines, ({ folder = "" }) => folder)].flatMap(([folder, feeds]) => {
    if (!folder) return feeds.map(feedLine);
    const name = escaped(folder);
    return [`<outline text="${name}" title="${name}">`, ...feeds.map((feed) => `  ${feedLine(feed)}`), "</outline>"];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<opml version="2.0"${outlines.some(({ paused }) => paused) ? ` xmlns:miniflux="${MINIFLUX}"` : ""}>`,
    `  <head><title>${escaped(title)}</title></head>`,
    "  <body>",
    ...body.map((line) => `    ${line}`),
    "  </body>",
    "</opml>\n",
  ].join("\n");
}
