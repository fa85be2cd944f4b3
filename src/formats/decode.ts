import { getEncoding } from "encoding-sniffer/sniffer";
import { decode } from "iconv-lite";
import { FeedError } from "./errors.js";

/** What stands for bytes that are not valid in the encoding. */
export const GARBLED = "\ufffd";

/**
 * Turns a feed, OPML file or web page into text. A byte order mark counts first, then the charset of
 * `contentType`, then the document's own declaration, if that is in the first `sniffBytes`. The default is UTF-8.
 */
export function decodeText(input: Uint8Array | string, contentType?: string | null, sniffBytes = 1024): string {
  if (typeof input === "string") return input.charCodeAt(0) === 0xfeff ? input.slice(1) : input;
  // Templates leave blank lines before the declaration, which counts only at the very start.
  const blank = Math.max(
    0,
    input.findIndex((byte) => byte !== 10 && byte !== 13 && byte !== 32 && byte !== 9),
  );
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  const transportLayerEncodingLabel = contentType?.match(/charset\s*=\s*["']?([\w.:-]+)/i)?.[1];
  const options = { defaultEncoding: "utf-8", maxBytes: sniffBytes, transportLayerEncodingLabel };
  const rest = bytes.subarray(blank);
  try {
    // The sniffer's own decoder takes more than twice as long over UTF-8.
    return bytes.toString("latin1", 0, blank) + decode(rest, getEncoding(rest, options));
  } catch {
    throw new FeedError("unsupported-encoding", "The document is in a retired encoding, such as ISO-2022-KR or HZ.");
  }
}

/** As `decodeText`, looking no further than an XML declaration: a `<meta charset>` in an entry would overrule it. */
export function decodeXml(input: Uint8Array | string, contentType?: string | null): string {
  const tagEnd = typeof input === "string" ? -1 : input.indexOf(62) + 1;
  return decodeText(input, contentType, Math.min(Math.max(tagEnd, 8), 100));
}
