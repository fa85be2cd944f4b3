// Turns a document's bytes into text. In a browser the decoder is the browser's own; Node 20's misreads windows-1252.
import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { latin1fromString, latin1toString } from "@exodus/bytes/single-byte.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { FeedError } from "./errors.js";

/** What stands for bytes that are not valid in the encoding. */
export const GARBLED = "\ufffd";

/** How far into a document its XML declaration is looked for. A server's error messages may hold a stack trace. */
const MOST_JUNK = 64 * 1024;
const STARTS_DOCUMENT = /(?:\xef\xbb\xbf\s*)?<\?xml\s|<(?:\w+:)?(?:rss|feed|rdf|channel|entry|opml)[\s>]|\{\s*"/i;
const BYTE_ORDER_MARK = /^\s*(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;

/** Node 20 decodes a stream twice as fast as a whole, which takes a quarter off the time of parsing. */
function decodeUtf8(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** Picks the part of a document in which it may name its encoding. */
type Head = (bytes: Uint8Array) => Uint8Array;

/** Decodes in the encoding that is named by `contentType`, or in the input's `head`. */
function decodeBy(head: Head, input: Uint8Array | string, contentType?: string | null): string {
  if (typeof input === "string") return input.charCodeAt(0) === 0xfeff ? input.slice(1) : input;
  // Templates leave blank lines before the declaration, which counts only at the very start.
  const start = input.findIndex((byte) => byte !== 10 && byte !== 13 && byte !== 32 && byte !== 9);
  const blank = Math.max(0, start);
  const rest = input.subarray(blank);
  const sniffed = head(rest);
  const transportLayerEncodingLabel = contentType?.match(/charset\s*=\s*["']?([\w.:-]+)/i)?.[1];
  const options = { defaultEncoding: "utf-8", maxBytes: sniffed.length, transportLayerEncodingLabel };
  const encoding = getEncoding(sniffed, options);
  if (encoding === "replacement") {
    throw new FeedError("unsupported-encoding", "The document is in a retired encoding, such as ISO-2022-KR or HZ.");
  }
  const text = encoding === "UTF-8" ? decodeUtf8(rest) : legacyHookDecode(rest, encoding);
  return blank ? latin1toString(input.subarray(0, blank)) + text : text;
}

/**
 * Turns a feed, OPML file or web page into text. A byte order mark counts first, then the charset of
 * `contentType`, then the document's own declaration, if that is in the first 1024 bytes. The default is UTF-8.
 */
export const decodeText = (input: Uint8Array | string, contentType?: string | null): string =>
  decodeBy((bytes) => bytes.subarray(0, 1024), input, contentType);

/** The XML declaration, past any error messages that a server has put before it. Else the document's first bytes. */
function declarationIn(bytes: Uint8Array): Uint8Array {
  let start = 0;
  if (bytes[0] !== 60 || bytes[1] !== 63) {
    const opening = latin1toString(bytes.subarray(0, MOST_JUNK));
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
const withoutCode: Head = (bytes) =>
  latin1fromString(latin1toString(bytes.subarray(0, MOST_HEAD)).replace(CODE, "<br"));

/** As `decodeText`, for a web page. Browsers also heed a `<meta charset>` that comes late, after scripts or styles. */
export const decodePage = (input: Uint8Array | string, contentType?: string | null): string =>
  decodeBy(withoutCode, input, contentType);

/** UTF-8 text from base64 of either alphabet, with or without its padding. Other characters are skipped. */
export function decodeBase64(written: string): string {
  const digits = written
    .replace(/=.*|[^\w+/-]/gs, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  // One digit alone holds no whole byte.
  return decodeUtf8(latin1fromString(atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits)));
}
