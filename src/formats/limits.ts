import { FeedError } from "./errors.js";

/** The largest document that is read unless the caller says otherwise. The largest podcasts reach 30 MB. */
export const MAX_FEED_BYTES = 100 * 1024 * 1024;

/** The deepest nesting of elements that is read. */
const MAX_DEPTH = 1000;

/** The most entries in a feed, and the most elements side by side anywhere else. */
const MAX_ELEMENTS = 500_000;

export function checkCount(count: number): void {
  if (count <= MAX_ELEMENTS) return;
  throw new FeedError(
    "too-large",
    `The document has more than ${MAX_ELEMENTS.toLocaleString("en")} entries or fields.`,
  );
}

export function checkSize(input: Uint8Array | string, maxBytes = MAX_FEED_BYTES): void {
  if (input.length <= maxBytes) return;
  throw new FeedError("too-large", `The document is larger than the limit of ${maxBytes.toLocaleString("en")} bytes.`);
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new FeedError("too-deep", `The document nests more than ${MAX_DEPTH} levels deep.`);
}
