import { decodeBuffer } from "encoding-sniffer";

/**
 * Turns a feed, OPML file or web page into text. A byte order mark counts first, then the charset of
 * `contentType`, then the document's own declaration; the default is UTF-8.
 */
export function decodeText(input: Uint8Array | string, contentType?: string): string {
  if (typeof input === "string") return input.charCodeAt(0) === 0xfeff ? input.slice(1) : input;
  return decodeBuffer(Buffer.from(input.buffer, input.byteOffset, input.length), {
    defaultEncoding: "utf-8",
    transportLayerEncodingLabel: contentType?.match(/charset\s*=\s*["']?([\w.:-]+)/i)?.[1],
  });
}
