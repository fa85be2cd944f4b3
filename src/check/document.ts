import { isUtf8 } from "node:buffer";
import { decodeXml } from "../formats/decode.js";
import { FeedError } from "../formats/errors.js";
import type { Feed } from "../formats/model.js";
import { type ParseOptions, parseFeed } from "../formats/parse.js";
import { placesIn, type WarningCode } from "../formats/repairs.js";
import { checkAtom, checkXhtml } from "./atom.js";
import { type Context, createReport, type Fault, type Finding, quote, shown } from "./finding.js";
import { checkIds, hostOf, type Ids } from "./ids.js";
import { checkJson } from "./json.js";
import { checkLinks } from "./links.js";
import { checkNamespaces } from "./modules.js";
import { checkPodcast } from "./podcast.js";
import { checkRss } from "./rss.js";
import { child, readTree } from "./tree.js";

export interface CheckOptions {
  /** Where the feed is served. */
  url?: string;
  now?: Date;
}

export type Document =
  | { kind: "feed"; feed: Feed; text: string; isUnicode: boolean }
  | { kind: "redirect"; location: string | undefined }
  | { kind: "unreadable"; error: FeedError };

/** What the parser had to repair, as the publisher should hear it. The rules of each format report the rest. */
const SYNTAX_FAULTS: Partial<Record<WarningCode, string>> = {
  "junk-before-root": "Something comes before the start of the feed. Remove it, blank lines too.",
  "junk-after-root": "Something comes after the end of the feed. Remove it.",
  "control-character": "XML does not allow this control character. Remove it.",
  "bad-encoding": "These bytes are not valid in the document's encoding. Save it as UTF-8, and declare that.",
  "bare-ampersand": "This & starts no entity. Write &amp;.",
  "undeclared-entity": "XML does not define this entity. Write the character itself, or its number.",
  "bare-less-than": "This < starts no tag. Write &lt;.",
  "unescaped-html": "This HTML is not escaped. Escape it, or put it in CDATA.",
  "undeclared-prefix": "This namespace prefix is not declared. Add its xmlns attribute to the root element.",
  "bad-attribute": "This attribute is not properly written. Put a plain space before it, and its value in quotes.",
  "unclosed-element": "This element has no end tag. Add one.",
  "unclosed-section": "This CDATA section or comment is not closed. Close it.",
  "stray-end-tag": "This end tag closes nothing. Remove it.",
  "unclosed-root": "The root element has no end tag. Add one.",
  truncated: "The document is cut off. Write it to a new file, and rename that once it is whole.",
  "bad-json": "This is not valid JSON. Write the feed with a JSON library, not a text template.",
};
const LOST = "A character was lost here before the feed was written. Restore it at its source.";
const MISREAD = "This text was decoded with the wrong encoding before the feed was written. Use UTF-8 throughout.";
/** UTF-8 that was read as Windows-1252, as in "donâ€™t" and "cafÃ©". */
const UTF_8_AS_1252 = /â€[™œ“”˜¦¢]|(?<=[a-z])Ã[\xa0-\xbf]/;

/** What is wrong with a feed document, in document order. None means that nothing was found. */
export function checkFeed(input: Uint8Array | string, { url, now = new Date() }: CheckOptions = {}): Finding[] {
  const { report, findings } = createReport();
  checkDocument(readDocument(input, { url }), { report, now, url });
  return findings();
}

export function readDocument(input: Uint8Array | string, options: ParseOptions): Document {
  try {
    // The parser notices faults only in the elements that it reads.
    const feed = parseFeed(input, { ...options, unknownElements: true });
    const isUnicode = typeof input === "string" || isUtf8(input);
    return { kind: "feed", feed, text: decodeXml(input, options.contentType), isUnicode };
  } catch (error) {
    if (!(error instanceof FeedError)) throw error;
    return error.code === "xml-redirect"
      ? { kind: "redirect", location: error.location }
      : { kind: "unreadable", error };
  }
}

export function checkDocument(document: Document, context: Context): void {
  const { report } = context;
  if (document.kind !== "feed") {
    const [code, text] = document.kind === "redirect" ? redirectFault(document.location) : errorFault(document.error);
    report(code, {}, text);
    return;
  }
  const { feed } = document;
  // A carriage return alone ends a line too.
  const text = document.text.replace(/\r(?!\n)/g, "\n");
  let isMalformed = false;
  for (const { code, line, column } of feed.warnings) {
    const place = { line, column };
    const fault = SYNTAX_FAULTS[code as WarningCode];
    // A DTD, such as RSS 0.91's, may declare the entity.
    if (code === "undeclared-entity" && /^[^>]*>?\s*<!DOCTYPE\s+(?!html)/.test(text)) continue;
    if (code === "bad-encoding" && document.isUnicode) report("garbled-text", place, LOST);
    else if (fault) {
      report("malformed", place, fault);
      isMalformed = true;
    }
  }
  const misread = text.search(UTF_8_AS_1252);
  if (misread >= 0) report("garbled-text", placesIn(text)(misread), MISREAD);
  const ids = feed.format === "json" ? checkJson(text, context) : checkXml(feed, text, isMalformed, context);
  if (ids) checkIds(ids, feed, context);
}

function errorFault({ code, message }: FeedError): Fault {
  const mend = code.startsWith("too-") ? "Make it smaller." : "Check that this is the feed's own file or address.";
  return ["not-a-feed", `${message} ${mend}`];
}

function redirectFault(to: string | undefined): Fault {
  if (!to) return ["gone", "This redirect says that the feed is gone. If it has moved, put its URL in <newLocation>."];
  return hostOf(to)
    ? ["moved", `This is a redirect to ${quote(shown(to))}. Keep it in place, and check that address too.`]
    : ["invalid-url", `<newLocation> ${quote(to)} is not a whole URL. Write it with https:// and its host.`];
}

function checkXml(feed: Feed, text: string, isMalformed: boolean, context: Context): Ids | undefined {
  const top = readTree(text, (place, fault) => {
    // After one fault, more are likely to be its echoes.
    if (!isMalformed) context.report("malformed", place, fault);
    isMalformed = true;
  });
  if (!top) return undefined;
  const isAtom = feed.format === "atom";
  const root = top.find(({ name }) => (isAtom ? ["feed"] : ["rss", "RDF"]).includes(name));
  if (!root) {
    const place = top[0]?.place ?? {};
    context.report("not-a-feed", place, "The root element is none of <rss>, <rdf:RDF> and <feed>. Use one of them.");
    return undefined;
  }
  checkNamespaces(root, context);
  checkLinks(root, isAtom, context);
  const channel = isAtom ? root : child(root, "channel");
  if (channel && root.name !== "RDF") checkPodcast(channel, context);
  if (isAtom && !isMalformed) checkXhtml(root, context);
  return (isAtom ? checkAtom : checkRss)(root, feed.version, context);
}
