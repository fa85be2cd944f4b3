// Hashes and compression, by Node's native code. The package godwit-feed has packages/godwit-feed/platform.ts in its place.
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

export const digest = (
  algorithm: "sha256" | "md5",
  data: string | Uint8Array,
  encoding: "hex" | "base64" | "base64url",
): string => createHash(algorithm).update(data).digest(encoding);

type Bytes = Uint8Array<ArrayBuffer>;

/** HTTP's content codings by name, the best first. */
export const CODINGS: [name: string, compress: (bytes: Bytes) => Promise<Bytes>][] = [
  // Brotli's default, 11, is meant for files compressed once, and is some fifty times slower.
  ["br", (bytes) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } })],
  ["gzip", (bytes) => promisify(gzip)(bytes)],
];
