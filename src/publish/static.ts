import { randomUUID } from "node:crypto";
import { GodwitError, invalid, messageOf } from "../errors.js";
import { completeFeed } from "../formats/write/complete.js";
import { writeFeed } from "../formats/write/feed.js";
import type { FeedFormat, FeedInput } from "../formats/write/input.js";
import { writeRedirect } from "../formats/write/redirect.js";
import { webAddress } from "../formats/write/values.js";
import { deletedFeed, farewellDate, movedFeed } from "./farewell.js";
import { type FeedState, inState, stateAt } from "./state.js";

/** The format behind each of a published feed's file endings. */
export const PUBLISHED_FORMATS = {
  atom: "atom-1.0",
  rss: "rss-2.0",
  json: "json-1.1",
} as const satisfies Record<string, FeedFormat>;

export interface StaticOptions {
  /** Without it, a moved or deleted feed can only be written as with `xmlRedirect`. */
  feed?: FeedInput;
  /** Live unless given. */
  state?: FeedState;
  /** The address of the folder on its host. */
  baseUrl: string;
  /** Writes a moved or deleted feed as a bare `<redirect>`, which many readers take for a broken feed. */
  xmlRedirect?: boolean;
  /** As for `writeFeed`. */
  stylesheet?: string;
  now?: Date;
}

export interface StaticFile {
  name: string;
  text: string;
}

function assertFileName(name: string): void {
  if (/^[^.\p{Cc}/\\:*?"<>|][^\p{Cc}/\\:*?"<>|]*$/u.test(name)) return;
  throw invalid(`${JSON.stringify(name)} cannot be a file's name. Use letters, digits and dashes.`);
}

/** `NAME.atom`, `.rss` and `.json` for a static host. A moved or deleted feed says so in its newest entry. */
export function staticFiles(name: string, options: StaticOptions): StaticFile[] {
  assertFileName(name);
  const { feed, state: planned = { status: "live" }, stylesheet, now = new Date() } = options;
  const state = stateAt(planned, now);
  const location = state.status === "moved" ? webAddress(state.location, "A feed's new location") : undefined;
  const hasLeft = state.status === "moved" || state.status === "deleted";
  const since = "sunset" in planned && planned.sunset ? planned.sunset : "since" in state ? state.since : undefined;
  const { origin, pathname } = new URL(webAddress(options.baseUrl, "The base URL"));
  const folder = origin + pathname.replace(/\/?$/, "/");

  function textOf(file: string, format: FeedFormat): string {
    // A feed made from nothing would have another id, and readers would not follow it.
    if (hasLeft && (options.xmlRedirect || !feed)) return writeRedirect(location);
    if (!feed) throw new GodwitError("missing-field", `A ${state.status} feed cannot be written without options.feed.`);
    const whole = completeFeed({ ...inState(feed, state), selfUrl: folder + encodeURIComponent(file) }, format);
    if (!hasLeft) return writeFeed(whole, { format, stylesheet });
    const farewell = { id: feed.id ?? folder + name, date: farewellDate(feed, since, now) };
    const last = location ? movedFeed(whole, location, farewell) : deletedFeed(whole, farewell);
    return writeFeed(completeFeed(last, format), { format, stylesheet });
  }
  return Object.entries(PUBLISHED_FORMATS).map(([ending, format]) => {
    const file = `${name}.${ending}`;
    return { name: file, text: textOf(file, format) };
  });
}

/**
 * Writes files into a folder, which is made if need be. Each appears whole or not at all. One that is unchanged is
 * not touched, since static hosts take their validators from a file's time.
 */
export async function writeStaticFiles(
  folder: string,
  files: readonly StaticFile[],
): Promise<{ written: string[]; unchanged: string[] }> {
  for (const { name } of files) assertFileName(name);
  // Loaded here, so that `serveFeed` also runs where there is no file system.
  const fs = await import("node:fs/promises");
  const result = { written: [] as string[], unchanged: [] as string[] };
  const draft = `${folder}/.${randomUUID()}.tmp`;
  try {
    await fs.mkdir(folder, { recursive: true });
    for (const { name, text } of files) {
      const path = `${folder}/${name}`;
      const same = (await fs.readFile(path, "utf8").catch(() => undefined)) === text;
      result[same ? "unchanged" : "written"].push(name);
      if (same) continue;
      await fs.writeFile(draft, text, { flush: true });
      await fs.rename(draft, path);
    }
  } catch (cause) {
    await fs.unlink(draft).catch(() => undefined);
    throw new GodwitError("cannot-write", `Cannot write to ${folder}: ${messageOf(cause)}`, { cause });
  }
  return result;
}
