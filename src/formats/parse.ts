import { withoutLoneSurrogates } from "./characters.js";
import { decodeXml } from "./decode.js";
import { FeedError } from "./errors.js";
import { readJsonFeed } from "./json-feed.js";
import { checkSize } from "./limits.js";
import type { Feed } from "./model.js";
import { baseFrom } from "./urls.js";
import { readFeed, readRedirect } from "./xml/feed.js";
import { findRoot } from "./xml/root.js";
import { Source } from "./xml/source.js";

export interface ParseOptions {
  /** Where the document came from. Relative URLs resolve against it. */
  url?: string | URL | undefined;
  /** The `Content-Type` header, for its charset. The format is told from the document itself. */
  contentType?: string | null | undefined;
  /** Also give the XML elements that the model has no place for, on the feed and on each entry. */
  unknownElements?: boolean | undefined;
  /** The largest document to read. The default is 100 MiB. */
  maxBytes?: number | undefined;
}

const REFUSALS = {
  html: ["html-page", "The document is a web page, not a feed."],
  opml: ["opml", "The document is an OPML list of subscriptions, not a feed."],
  empty: ["empty", "The document is empty."],
  other: ["not-a-feed", "The document is not an RSS, Atom or JSON feed."],
} as const;

/** Unlike `instanceof`, this holds for values from another frame or from a test runner's sandbox. */
const classOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const isArrayBuffer = (value: unknown): value is ArrayBuffer => classOf(value).endsWith("ArrayBuffer");

/**
 * Reads RSS, Atom or JSON Feed of any version. What is broken is repaired and listed in `warnings`.
 *
 * @throws {FeedError} where the document is no feed, or passes a limit.
 * @example
 * const feed = parseFeed(await response.arrayBuffer(), { url: response.url });
 */
export function parseFeed(document: Uint8Array | ArrayBuffer | string, options: ParseOptions = {}): Feed {
  const input = isArrayBuffer(document) ? new Uint8Array(document) : document;
  if (typeof input !== "string" && classOf(input) !== "Uint8Array") {
    throw new FeedError("not-a-feed", "parseFeed takes a document as text or bytes. Is an await missing?");
  }
  checkSize(input, options.maxBytes);
  const text = decodeXml(typeof input === "string" ? withoutLoneSurrogates(input) : input, options.contentType);
  const url = baseFrom(options.url?.toString());
  if (/^\s*\{\s*["}]/.test(text)) return readJsonFeed(text, text.indexOf("{"), url);

  const root = findRoot(new Source(text));
  if (!root.element || root.kind === "opml") {
    // A server's error messages come before JSON too.
    const start = text.search(/(?<=^|[\n>])\{\s*"version"\s*:\s*"https?:\\?\/\\?\/jsonfeed/);
    if (start >= 0 && !/<html/i.test(text.slice(0, start))) return readJsonFeed(text, start, url);
    const [code, message] = REFUSALS[root.element ? "opml" : root.kind];
    throw new FeedError(code, message);
  }

  if (root.kind === "redirect") {
    const location = readRedirect(root, url);
    if (location === null) throw new FeedError("not-a-feed", "The document is a redirect that names no location.");
    const message = location ? `The feed has moved to ${location}.` : "The publisher says that the feed is gone.";
    throw new FeedError("xml-redirect", message, { location });
  }
  return readFeed(root, url, options.unknownElements ?? false);
}
