// Reads a feed from a file, a URL or standard input.
import type { Feed } from "../formats/model.js";
import { isUrl } from "./arguments.js";
import { readInput } from "./files.js";
import { remark } from "./output.js";

export const SOURCE = "a file, a URL with its scheme, or - for standard input";

/** The address is the user's own, so it may be a private one. */
export const FETCHING = {
  allowPrivate: true,
  onPage: (feed: string) => remark(`That is a web page. Using the feed that it names: ${feed}`),
};

/** The feed with its unknown elements, and the document's text. `url` is where a file's relative links resolve. */
export async function readWholeFeed(source: string, url?: string): Promise<{ feed: Feed; text: string }> {
  if (isUrl(source)) return (await import("../check/fetch.js")).fetchWholeFeed(source, FETCHING);
  const { parseFeed } = await import("../formats/parse.js");
  const { decodeText } = await import("../formats/decode.js");
  const bytes = await readInput(source);
  return { feed: parseFeed(bytes, { url, unknownElements: true }), text: decodeText(bytes) };
}
