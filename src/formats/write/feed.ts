// Checks a feed, and hands it to the writer of its format.
import { GodwitError, invalid } from "../../errors.js";
import { writeAtom } from "./atom.js";
import { FEED_FORMATS, type FeedFormat, type FeedInput, type WrittenFeed } from "./input.js";
import { writeJson } from "./json.js";
import { writeRdf } from "./rdf.js";
import { assertWritable } from "./requirements.js";
import { writeRss } from "./rss.js";
import { writeRss091 } from "./rss-091.js";
import { attr, DECLARATION } from "./xml.js";

export interface WriteOptions {
  format: FeedFormat;
  /** The URL of an XSLT or CSS stylesheet, with which a browser shows the feed. JSON has no place for one. */
  stylesheet?: string;
}

const WRITERS: Record<FeedFormat, (feed: FeedInput) => WrittenFeed> = {
  "rss-0.91": writeRss091,
  "rss-0.92": (feed) => writeRss(feed, "0.92"),
  "rss-1.0": writeRdf,
  "rss-2.0": (feed) => writeRss(feed, "2.0"),
  "atom-0.3": (feed) => writeAtom(feed, "0.3"),
  "atom-1.0": (feed) => writeAtom(feed, "1.0"),
  "json-1.1": writeJson,
};

/**
 * A feed as a document, the same for the same input. What the format cannot hold is left out.
 * Throws `missing-field` or `invalid-field`, naming the field, if the format needs more: see `completeFeed`.
 * @example writeFeed({ title: "News", siteUrl: "https://example.org/", description: "Daily" }, { format: "rss-2.0" })
 */
export function writeFeed(feed: FeedInput, options: WriteOptions): string {
  const { text } = writeDocument(feed, options?.format);
  const { stylesheet } = options;
  if (stylesheet != null && typeof stylesheet !== "string") throw invalid("The stylesheet must be a URL, as a string.");
  if (!stylesheet || !text.startsWith(DECLARATION)) return text;
  const type = /^[^?#]*\.css(?:[?#]|$)/i.test(stylesheet) ? "text/css" : "text/xsl";
  return `${DECLARATION}<?xml-stylesheet type="${type}"${attr("href", stylesheet)}?>\n${text.slice(DECLARATION.length)}`;
}

export function writeDocument(feed: FeedInput, format: FeedFormat): WrittenFeed {
  assertFormat(format);
  assertWritable(feed, format);
  return WRITERS[format](feed);
}

export function assertFormat(format: FeedFormat): void {
  if (FEED_FORMATS.includes(format)) return;
  throw new GodwitError("unknown-format", `"${format}" is not a format. Choose from ${FEED_FORMATS.join(", ")}.`);
}
