import type { Feed } from "../formats/model.js";
import { isUrl } from "./arguments.js";
import { readInput } from "./files.js";
import type { Session } from "./session.js";

export const SOURCE = "a file, a URL with its scheme, or - for standard input";

/** The feed in FILE, at URL or on standard input. `url` is where a file's relative links resolve. */
export async function readFeed(session: Session, source: string, url?: string): Promise<Feed> {
  if (isUrl(source)) return (await session.scratchReader()).fetchFeed(source);
  const { parseFeed } = await import("../formats/parse.js");
  return parseFeed(await readInput(source), { url });
}
