import { groupBy } from "../../groups.js";
import type { PageOptions } from "../discover.js";
import type { Entry, Feed } from "../model.js";
import { compact } from "../values.js";
import { findGroups } from "./groups.js";
import { JSON_LD, readJsonLd } from "./json-ld.js";
import { postKey, webUrl } from "./links.js";
import { findLists, isLikely } from "./lists.js";
import { type Page, plainText, readPage } from "./page.js";
import { toEntry } from "./posts.js";
import { selectPosts } from "./select.js";
import { writeSelector } from "./write-selector.js";

/** A list of links on a page. */
export interface PageList {
  /** Gives this list again, on a later copy of the page, as the `selector` of `feedFromPage`. */
  selector: string;
  feed: Feed;
  /** Whether it seems to be the page's posts. The other lists are for a user who asks for more choices. */
  likely: boolean;
}

const MOST_LISTS = 8;
const H_ENTRY = ".h-entry:not(.h-cite):post";

/**
 * A feed of the posts that a web page lists, or of those that a CSS selector names. It has no entries where the
 * page lists none.
 *
 * @example
 * const { entries } = feedFromPage(html, { url: "https://example.org/news/" });
 */
export function feedFromPage(
  html: Uint8Array | string,
  options: PageOptions & { selector?: string | undefined },
): Feed {
  const page = readPage(html, options);
  const selector = options.selector?.trim();
  if (selector) return feedOf(page, selector);
  const [best] = rankLists(page, 3);
  return best?.likely ? best.feed : newFeed(page, []);
}

/** The lists on a page that could be followed, best first. */
export function listsOnPage(html: Uint8Array | string, options: PageOptions): PageList[] {
  return rankLists(readPage(html, options), MOST_LISTS);
}

function rankLists(page: Page, most: number): PageList[] {
  const isArticle = readJsonLd(page).isArticle || page.meta.get("og:type") === "article";
  const found = findLists(findGroups(page, page.links.values()), most)
    .filter(([main]) => main.region === "content" || main.quality >= 2)
    .map((list) => {
      // Reading the list through its selector makes a preview the same as later polls.
      const selector = writeSelector(page, list);
      return { selector, feed: feedOf(page, selector), likely: isLikely(page, list, isArticle) };
    })
    .sort((a, b) => Number(b.likely) - Number(a.likely));

  const shown = found[0]?.likely ? found[0].feed.entries : [];
  const declared = [H_ENTRY, JSON_LD].map((selector) => {
    const feed = feedOf(page, selector);
    const likely = shown.length > 0 ? saysAsMuch(page, feed.entries, shown) : feed.entries.length > 1 && !isArticle;
    return { selector, feed, likely };
  });
  const lists = [...declared.filter((list) => list.likely), ...found, ...declared.filter((list) => !list.likely)];
  const distinct = groupBy(lists, ({ feed }) => feed.entries.map((entry) => entry.id).join(" "));
  return [...distinct.values()].map(([first]) => first).filter(({ feed }) => feed.entries.length > 0);
}

/** Markup is the page's list if it has every post that is shown, with its date, and hardly any that is not. */
function saysAsMuch(page: Page, declared: Entry[], shown: Entry[]): boolean {
  const byLink = new Map(declared.map((entry) => [keyOf(entry.url), entry]));
  const linked = declared.filter((entry) => page.linksTo.has(keyOf(entry.url)));
  const isDeclared = ({ url, published }: Entry) =>
    byLink.has(keyOf(url)) && (!published || byLink.get(keyOf(url))?.published);
  return linked.length >= declared.length * 0.9 && shown.every(isDeclared);
}

function keyOf(address: string | null | undefined): string {
  const url = webUrl(address);
  return url ? postKey(url) : "";
}

function feedOf(page: Page, selector: string): Feed {
  if (selector === JSON_LD) return newFeed(page, readJsonLd(page).entries);
  const entries = selectPosts(page, selector).map((post) => toEntry(page, post));
  const byLink = groupBy(entries, (entry) => keyOf(entry.url) || entry.id);
  const distinct = [...byLink.values()].map((same) => same.find((entry) => entry.title) ?? same[0]);
  return newFeed(page, distinct);
}

const newFeed = (page: Page, entries: Entry[]): Feed =>
  compact({
    format: "rss",
    version: "page",
    title: page.title ?? plainText(page.meta.get("og:title")) ?? page.url.hostname,
    description: plainText(page.meta.get("description") ?? page.meta.get("og:description")),
    siteUrl: page.url.href,
    language: page.language,
    skipHours: [],
    skipDays: [],
    authors: [],
    contributors: [],
    categories: [],
    hubs: [],
    warnings: [],
    entries,
  });

/** An entry that was stored from a feed. */
export interface KnownPost {
  url?: string | null | undefined;
  title?: string | null | undefined;
}

export interface MatchedList extends PageList {
  /** The list's entries that are known already: each one's id, and its place in `known`. */
  matches: Map<string, number>;
}

/** The list on a page that is the same stream as a feed, going by the links or else the titles of its entries. */
export function findSameList(
  html: Uint8Array | string,
  options: PageOptions & { known: KnownPost[] },
): MatchedList | undefined {
  const { known } = options;
  const titleKey = (title: string | null | undefined) =>
    (title ?? "")
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  const byLink = groupBy(known.keys(), (at) => keyOf(known[at]?.url));
  const byTitle = groupBy(known.keys(), (at) => titleKey(known[at]?.title));
  // A link or title that several entries share does not say which of them is meant.
  const only = (places: Map<string, number[]>, key: string) =>
    key && places.get(key)?.length === 1 ? places.get(key)?.[0] : undefined;

  const candidates = listsOnPage(html, options).flatMap((list) => {
    const { entries } = list.feed;
    const titles = groupBy(entries.keys(), (at) => titleKey(entries[at]?.title));
    const matches = new Map<string, number>();
    const taken = new Set<number>();
    const pair = (find: (entry: Entry) => number | undefined) => {
      for (const entry of entries) {
        const at = find(entry);
        if (at === undefined || taken.has(at) || matches.has(entry.id as string)) continue;
        matches.set(entry.id as string, at);
        taken.add(at);
      }
    };
    pair(({ url }) => only(byLink, keyOf(url)));
    const sameLinks = matches.size;
    pair(({ title }) => (only(titles, titleKey(title)) === undefined ? undefined : only(byTitle, titleKey(title))));

    // Posts that came after the feed died lead the list, and an archive goes further back than the feed did.
    // Strangers between the known posts mean a wider stream, such as a whole site beside one category's feed.
    const isKnown = entries.map((entry) => matches.has(entry.id as string));
    const span = isKnown.lastIndexOf(true) - isKnown.indexOf(true) + 1;
    const isEnough = matches.size >= 2 || (sameLinks === 1 && list.likely && (known.length === 1 || isKnown.at(-1)));
    return isEnough && matches.size >= span * 0.7 ? [{ ...list, matches }] : [];
  });
  // The page's main list goes before a longer archive or a list of favourites.
  return candidates.find((list) => list.likely) ?? candidates.sort((a, b) => b.matches.size - a.matches.size)[0];
}
