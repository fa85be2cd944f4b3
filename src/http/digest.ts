import { createHash } from "node:crypto";

export interface Digest {
  header: string;
  algorithm: string;
  value: string;
}

/** Node's names for HTTP's algorithms, weakest first. */
const ALGORITHMS = new Map([
  ["md5", "md5"],
  ["sha", "sha1"],
  ["sha-256", "sha256"],
  ["sha-512", "sha512"],
]);
const STRENGTH = [...ALGORITHMS.values()];

const OF_THE_MESSAGE = ["content-digest", "content-md5"];
const OF_ANY_KIND = [...OF_THE_MESSAGE, "repr-digest", "digest"];

/** The strongest checksum that the headers give for the body of a 200 or 226. */
export function findDigest(status: number, headers: Record<string, string | undefined>): Digest | undefined {
  if (status !== 200 && status !== 226) return undefined;
  let best: Digest | undefined;
  // The other two cover the whole feed, of which a 226 is only a part.
  for (const header of status === 226 ? OF_THE_MESSAGE : OF_ANY_KIND) {
    for (const member of headers[header]?.split(",") ?? []) {
      const pair = header === "content-md5" ? `md5=${member.trim()}` : member.trim();
      const [, name = "", value] = /^([\w-]+)=[:"]?([\w+/-]+=*)/.exec(pair) ?? [];
      const algorithm = ALGORITHMS.get(name.toLowerCase());
      if (algorithm && value && STRENGTH.indexOf(algorithm) > STRENGTH.indexOf(best?.algorithm ?? "")) {
        best = { header, algorithm, value };
      }
    }
  }
  return best;
}

/** Whether a checksum is that of these bytes. Some servers write it in hex instead of base64. */
export function isDigestOf({ algorithm, value }: Digest, bytes: Uint8Array): boolean {
  const sum = createHash(algorithm).update(bytes).digest();
  return sum.equals(Buffer.from(value, value.length === sum.length * 2 ? "hex" : "base64"));
}
