// An ETag here is a hash of the document, then hashes of runs of its entries. A reader that sends one back thereby
// proves which entries it has, word for word, so a delta needs no record of old versions and trusts no date.
import { digest } from "../platform.js";

/** Entries at the head and at the tail that are runs of their own: feeds change at their ends. */
const HEAD = 8;
const TAIL = 4;
const MIDDLE_RUNS = 4;
const DIGITS = 8;
const MODULUS = 36 ** DIGITS;
const TAG = /^[\w-]{16}\.([\da-z]{1,4})\.((?:[\da-z]{8}){0,16})$/;

/** The lengths of the runs into which a list of entries is cut. */
function runLengths(count: number): number[] {
  const middle = Math.max(0, count - HEAD - TAIL);
  const lengths = Array.from({ length: MIDDLE_RUNS }, (_, run) => Math.floor((middle + run) / MIDDLE_RUNS));
  const singles = Array<number>(count - middle).fill(1);
  return singles.toSpliced(HEAD, 0, ...lengths.filter(Boolean));
}

/** A document's `tag`, without its quotes, and the way to compare an earlier tag with it. */
export function versionOf(text: string, entries: string[]) {
  // A run's hash is the sum of its entries' hashes, so running sums give it for any position.
  const sums = [0];
  for (const entry of entries) {
    const hash = Number.parseInt(digest("sha256", entry, "hex").slice(0, 12), 16);
    sums.push(((sums.at(-1) ?? 0) + hash) % MODULUS);
  }
  const hashOf = (start: number, length: number) =>
    ((sums[start + length] ?? 0) - (sums[start] ?? 0) + MODULUS) % MODULUS;

  let runs = "";
  let start = 0;
  for (const length of runLengths(entries.length)) {
    runs += hashOf(start, length).toString(36).padStart(DIGITS, "0");
    start += length;
  }
  const document = digest("sha256", text, "base64url").slice(0, 16);

  /** For each entry, whether the holder of an earlier tag has it as it is now. */
  function knownTo(tag: string): boolean[] {
    const known = entries.map(() => false);
    const [, count, hashes] = TAG.exec(tag) ?? [];
    if (!count || !hashes) return known;
    runLengths(Number.parseInt(count, 36)).forEach((length, run) => {
      const hash = Number.parseInt(hashes.slice(run * DIGITS, (run + 1) * DIGITS), 36);
      for (let start = 0; start + length <= entries.length; start++) {
        if (hashOf(start, length) === hash) known.fill(true, start, start + length);
      }
    });
    return known;
  }
  return { tag: `${document}.${entries.length.toString(36)}.${runs}`, knownTo };
}
