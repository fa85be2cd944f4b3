// Looks at the address that a feed is about to move to, as its subscribers will.
import { compareFeeds } from "../../check/compare.js";
import { feedIn, target } from "../../check/fetch.js";
import { isForeseen } from "../../errors.js";
import type { Feed } from "../../formats/model.js";
import { parseFeed } from "../../formats/parse.js";
import { completeFeed } from "../../formats/write/complete.js";
import { writeFeed } from "../../formats/write/feed.js";
import { PUBLISHED_FORMATS } from "../../publish/static.js";
import type { Context } from "../context.js";
import { feedOf } from "./content.js";
import { upToDate } from "./current.js";
import { fetchAs } from "./fetch.js";
import { ENDINGS, ownAddresses, type Stored } from "./stored.js";
import type { FeedAddresses, MoveCheck } from "./types.js";

const TAKE_ALONG =
  "Put the feed there first, with its ids: import your account's export, or upload the exported files.";

/** The feed at a new address, or why subscribers would find none that they can stay with. */
async function feedAt(context: Context, { name }: Stored, url: string): Promise<Feed | string> {
  try {
    const fetched = await fetchAs(context, url, { orPage: false });
    const { feed } = feedIn(fetched);
    // Without a public URL, only a path tells this server's own address.
    const home = Object.values(ownAddresses(context, name));
    if (fetched.hops.some(({ to }) => home.some((address) => to.endsWith(address))))
      return `${url} redirects to ${fetched.result.url}, which may be this very feed. Give the address at which it is served.`;
    const onward = target(feed.newUrl, fetched.result.url);
    if (!onward || [url, fetched.result.url].includes(onward)) return feed;
    return `The feed at ${url} says that it has moved to ${onward}. Undo that move first.`;
  } catch (error) {
    if (!isForeseen(error)) throw error;
    return `${error.message} ${TAKE_ALONG}`;
  }
}

export async function checkTarget(context: Context, stored: Stored, movedTo: FeedAddresses): Promise<MoveCheck> {
  const ours = await feedOf(context, await upToDate(context, stored));
  const [errors, warnings] = [new Set<string>(), new Set<string>()];
  for (const url of new Set(Object.values(movedTo))) {
    const theirs = await feedAt(context, stored, url);
    if (typeof theirs === "string") return { movedTo, errors: [theirs], warnings: [] };
    // An adopted id may be spelt differently in each format, so like is compared with like.
    const format = PUBLISHED_FORMATS[ENDINGS.find((ending) => ending === theirs.format) ?? "atom"];
    const before = parseFeed(writeFeed(completeFeed(ours, format), { format }));
    const findings = compareFeeds(before, theirs);
    for (const { level, message } of findings) (level === "error" ? errors : warnings).add(message);
    const isStranger =
      before.entries.length > 0
        ? findings.some(({ code }) => code === "nothing-shared")
        : theirs.title !== before.title;
    if (theirs.id !== before.id && isStranger && errors.size === 0)
      errors.add(`The feed at ${url} has neither this feed's id nor any of its entries.`);
    if (errors.size > 0) return { movedTo, errors: [...errors, TAKE_ALONG], warnings: [] };
  }
  return { movedTo, errors: [], warnings: [...warnings] };
}
