import { getEncoding } from "encoding-sniffer/sniffer";
import { decode } from "iconv-lite";
import { FeedError } from "./errors.js";

/** What stands for bytes that are not valid in the encoding. */
export const GARBLED = "\ufffd";

/** How far into a document its XML declaration is looked for. A server's error messages may hold a stack trace. */
const MOST_JUNK = 64 * 1024;
const STARTS_DOCUMENT = /(?:\xef\xbb\xbf\s*)?<\?xml\s|<(?:\w+:)?(?:rss|feed|rdf|channel|entry|opml)[\s>]|\{\s*"/i;
const BYTE_ORDER_MARK = /^\s*(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;

/** Decodes in the encoding that is named by `contentType`, or in the part of the input that `head` picks. */
function decodeBy(head: (rest: Buffer) => Buffer, input: Uint8Array | string, contentType?: string | null): string {
  if (typeof input === "string") return input.charCodeAt(0) === 0xfeff ? input.slice(1) : input;
  // Templates leave blank lines before the declaration, which counts only at the very start.
  const blank = Math.max(
    0,
    input.findIndex((byte) => byte !== 10 && byte !== 13 && byte !== 32 && byte !== 9),
  );
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  const rest = bytes.subarray(blank);
  const sniffed = head(rest);
  const transportLayerEncodingLabel = contentType?.match(/charset\s*=\s*["']?([\w.:-]+)/i)?.[1];
  const options = { defaultEncoding: "utf-8", maxBytes: sniffed.length, transportLayerEncodingLabel };
  try {
    // The sniffer's own decoder takes more than twice as long over UTF-8.
    return bytes.toString("latin1", 0, blank) + decode(rest, getEncoding(sniffed, options));
  } catch {
    throw new FeedError("unsupported-encoding", "The document is in a retired encoding, such as ISO-2022-KR or HZ.");
  }
}

/**
 * Turns a feed, OPML file or web page into text. A byte order mark counts first, then the charset of
 * `contentType`, then the document's own declaration, if that is in the first `sniffBytes`. The default is UTF-8.
 */
export const decodeText = (input: Uint8Array | string, contentType?: string | null, sniffBytes = 1024): string =>
  decodeBy((bytes) => bytes.subarray(0, sniffBytes), input, contentType);

/** The XML declaration, past any error messages that a server has put before it. Else the document's first bytes. */
function declarationIn(bytes: Buffer): Buffer {
  let start = 0;
  if (bytes.toString("latin1", 0, 2) !== "<?") {
    const opening = bytes.toString("latin1", 0, MOST_JUNK);
    const found = BYTE_ORDER_MARK.test(opening) ? null : STARTS_DOCUMENT.exec(opening);
    if (found?.[0].includes("?")) start = found.index;
  }
  const length = bytes.indexOf(62, start) + 1 - start;
  return bytes.subarray(start, start + Math.min(Math.max(length, 8), 100));
}

/** As `decodeText`, heeding only an XML declaration: a `<meta charset>` in an entry would overrule it. */
export const decodeXml = (input: Uint8Array | string, contentType?: string | null): string =>
  decodeBy(declarationIn, input, contentType);

const MOST_HEAD = 1024 * 1024;
const CODE = /<(script|style)\b.*?(?:<\/\1|$)/gis;

/** As `decodeText`, for a web page. Browsers also heed a `<meta charset>` that comes late, after scripts or styles. */
export const decodePage = (input: Uint8Array | string, contentType?: string | null): string =>
  decodeBy(
    (bytes) => Buffer.from(bytes.toString("latin1", 0, MOST_HEAD).replace(CODE, "<br"), "latin1"),
    input,
    contentType,
  );
