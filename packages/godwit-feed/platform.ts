// Takes the place of src/platform.ts, with what browsers and edge workers have too.
import { toBase64, toBase64url } from "@exodus/bytes/base64.js";
import { toHex } from "@exodus/bytes/hex.js";
import { md5 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import type * as node from "../../src/platform.js";

const ENCODINGS = { hex: toHex, base64: toBase64, base64url: toBase64url };

// The web's own `crypto.subtle` is asynchronous, and has no MD5.
export const digest: typeof node.digest = (algorithm, data, encoding) =>
  ENCODINGS[encoding]({ sha256, md5 }[algorithm](typeof data === "string" ? new TextEncoder().encode(data) : data));

async function gzip(bytes: Uint8Array<ArrayBuffer>) {
  const compressed = new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(compressed).arrayBuffer());
}

export const CODINGS: typeof node.CODINGS = [["gzip", gzip]];
