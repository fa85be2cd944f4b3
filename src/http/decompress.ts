import type { Transform } from "node:stream";
import zlib from "node:zlib";
import { codeOf, RequestError, tooLarge } from "./errors.js";
import { LIMITS } from "./limits.js";

interface Coding {
  atOnce(bytes: Uint8Array, options: { maxOutputLength: number }): Uint8Array;
  stream(options: { chunkSize: number }): Transform;
}

type Admit = () => Promise<void>;

const GZIP: Coding = { atOnce: zlib.gunzipSync, stream: zlib.createGunzip };
const BROTLI: Coding = { atOnce: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress };
const ZLIB: Coding = { atOnce: zlib.inflateSync, stream: zlib.createInflate };
const RAW: Coding = { atOnce: zlib.inflateRawSync, stream: zlib.createInflateRaw };

/** Up to this much is inflated on the spot, in a few milliseconds; more goes to zlib's own threads. */
const AT_ONCE = LIMITS.largeBody;
const MAX_LAYERS = 2;

function codingOf(name: string, [first = 0, second = 0]: Uint8Array): Coding {
  if (name === "br") return BROTLI;
  if (name.endsWith("gzip")) return GZIP;
  // "deflate" means a zlib wrapper, which some servers leave out.
  if (name === "deflate") return (first & 15) === 8 && (first * 256 + second) % 31 === 0 ? ZLIB : RAW;
  throw new RequestError("bad-response", `The answer is compressed with ${name}, which was not asked for`);
}

async function inflateInTheBackground(coding: Coding, bytes: Uint8Array, limit: number, partial: boolean) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of coding.stream({ chunkSize: Math.min(Math.max(limit, 64), 256 * 1024) }).end(bytes)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) throw tooLarge(limit);
    }
  } catch (error) {
    if (!partial) throw error;
  }
  return Buffer.concat(chunks, Math.min(size, limit));
}

/** Large bodies inflate one after another, so that many at once need no more memory than one. */
let lastInLine: Promise<unknown> = Promise.resolve();

async function inflate(
  coding: Coding,
  bytes: Uint8Array,
  limit: number,
  partial: boolean,
  admit: Admit,
): Promise<Uint8Array> {
  if (partial) return inflateInTheBackground(coding, bytes, limit, true);
  try {
    if (bytes.length < AT_ONCE / 2) return coding.atOnce(bytes, { maxOutputLength: Math.min(limit, AT_ONCE) });
  } catch (error) {
    if (codeOf(error) !== "ERR_BUFFER_TOO_LARGE") throw error;
  }
  await admit();
  const inflated = lastInLine.then(() => inflateInTheBackground(coding, bytes, limit, false));
  lastInLine = inflated.then(
    () => {},
    () => {},
  );
  return inflated;
}

/** Undoes `Content-Encoding`. With `partial` it gives what it can, up to the limit, instead of failing. */
export async function decompress(bytes: Uint8Array, header: string, limit: number, partial: boolean, admit: Admit) {
  // Servers also put "none" or a charset here, which say nothing about compression.
  const names = header.toLowerCase().match(/\b(?:gzip|br|deflate|zstd|compress)\b/g) ?? [];
  try {
    if (names.length > MAX_LAYERS)
      throw new RequestError("bad-response", "The answer is compressed too many times over");
    let body = bytes;
    for (const name of names.reverse()) body = await inflate(codingOf(name, body), body, limit, partial, admit);
    return body;
  } catch (error) {
    if (partial) return new Uint8Array();
    if (error instanceof RequestError) throw error;
    throw codeOf(error) === "Z_BUF_ERROR"
      ? new RequestError("cut-short", "The compressed answer ends too early")
      : new RequestError("bad-response", `The answer is not the valid ${names.join(" and ")} that it claims to be`);
  }
}
