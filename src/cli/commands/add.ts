import { GodwitError } from "../../errors.js";
import type { Reader } from "../../reader/reader.js";
import type { FoundFeed, SubscribeOptions } from "../../reader/types.js";
import { command } from "../command.js";
import { type AccessOptions, readAccess, withAccessOptions } from "../feed-options.js";
import { styled, write } from "../output.js";
import { choose } from "../prompt.js";
import { getReader, isInteractive, print } from "../session.js";
import { count, feedName } from "../wording.js";

type Options = Pick<SubscribeOptions, "title" | "folder" | "page" | "selector"> & AccessOptions;

const MOST_CHOICES = 9;

/** The lists of posts on a page that has no feed. */
const listsOn = (reader: Reader, url: string, options: SubscribeOptions, error: unknown): Promise<FoundFeed[]> =>
  error instanceof GodwitError && error.code === "no-feed"
    ? reader.discover(url, { ...options, page: true }).catch(() => [])
    : Promise.resolve([]);

/** One offer takes a yes or a no; several take a number. */
async function pick(offers: FoundFeed[]): Promise<FoundFeed | undefined> {
  if (offers.length === 1) {
    const answer = await choose("Follow it? [y/N]", ["yes", "no", "1"]);
    return answer && answer !== "no" ? offers[0] : undefined;
  }
  const numbers = offers.map((_, place) => `${place + 1}`);
  return offers[Number(await choose(`Follow which? [${numbers.join("/")}, or Enter for none]`, numbers)) - 1];
}

/** On a terminal: shows what is there, and subscribes to what the user picks. */
async function subscribeByChoice(reader: Reader, url: string, options: SubscribeOptions) {
  const found = await reader.discover(url, options).catch(async (error) => {
    const lists = await listsOn(reader, url, options, error);
    if (lists.length === 0) throw error;
    write([`${error.message} Godwit can follow the posts that it lists.`]);
    return lists;
  });
  if (found.length === 1 && (!found[0]?.selector || options.selector)) return reader.subscribe(url, options);
  const shown = found.slice(0, MOST_CHOICES);
  write(
    shown.flatMap(({ url, title, selector, latest = [] }, place) => [
      styled("bold", `${place + 1}. ${selector ? "A list on the page" : `${title ?? "Untitled"}, ${url}`}`),
      ...latest.map((post) => `     ${post}`),
    ]),
  );
  const chosen = await pick(shown);
  if (!chosen) throw new GodwitError("cancelled", "Nothing was added.");
  return reader.subscribe(chosen.url, { ...options, selector: chosen.selector, foundOn: url });
}

function subscribeToFirst(reader: Reader, url: string, options: SubscribeOptions) {
  return reader.subscribe(url, options).catch(async (error) => {
    const [list] = await listsOn(reader, url, options, error);
    if (!list) throw error;
    const such = list.latest?.[0] ? `, such as “${list.latest[0]}”` : "";
    throw new GodwitError(error.code, `${error.message} It lists posts${such}. To follow those, add --page.`);
  });
}

withAccessOptions(command("add", "subscribe to a feed, a site, a channel or a profile"))
  .argument("<url>", "the feed or page, or @user@host; it may hold a name and password, which are not shown again")
  .option("--title <title>", "your name for it")
  .option("--folder <name>", "put it in this folder")
  .option("--page", "follow the posts that the page lists, in place of a feed")
  .option("--selector <css>", "with --page, a CSS selector for those posts")
  .examples(
    "add example.org",
    "add https://example.org/feed.xml --folder News",
    "add https://example.org/paid.xml --login ann",
    "add example.org/news --page",
  )
  .action(async (url: string, { title, folder, page, selector, ...access }: Options) => {
    const options = { title, folder, page, selector, ...(await readAccess(access)) };
    const reader = await getReader();
    const before = await reader.feeds();
    const feed = await (isInteractive() ? subscribeByChoice : subscribeToFirst)(reader, url, options);
    const known = before.some(({ id }) => id === feed.id);
    print(feed, [
      `${known ? "Already subscribed" : "Subscribed"} to ${feedName(feed)}, with ${count(feed.unread, "unread entry", "unread entries")}.`,
      styled("dim", feed.url),
      ...(feed.stoppedBecause ? [styled("yellow", feed.stoppedBecause)] : []),
    ]);
  });
