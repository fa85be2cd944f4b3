// How large an import may be, and the checks that refuse a larger one.
import { GodwitError } from "../../errors.js";

const MB = 1_000_000;

/** Every limit on an import, in bytes but for the counts. */
export const LIMITS = {
  /** Of a file that is uploaded or piped in, and so has to be put on the disk first. */
  stream: 4000 * MB,
  /** What is parsed in one piece: a JSON file, a member of a ZIP, a line of an export. */
  document: 250 * MB,
  /** A compressed file may grow to one `document`, or to this many times its size. */
  inflation: 100,
  zipMembers: 50_000,
  feeds: 100_000,
  entries: 5_000_000,
} as const;

export function checkBytes(what: string, bytes: number, limit: number): void {
  if (bytes > limit)
    throw new GodwitError("too-large", `${what} is larger than the limit of ${Math.round(limit / MB)} MB.`);
}

export const checkInflation = (inflated: number, size: number): void =>
  checkBytes("Unpacked, the file", inflated, Math.max(LIMITS.document, LIMITS.inflation * size));

export function checkCount(what: string, count: number, limit: number): void {
  if (count > limit)
    throw new GodwitError("too-large", `An import may have ${limit.toLocaleString("en")} ${what} at most.`);
}
