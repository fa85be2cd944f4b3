// What becomes of a stored entry when its feed lists it differently. An edit keeps what it replaces.
import { decodeReferences } from "../formats/characters.js";
import type { FullEntry } from "../model/entry.js";
import { type Content, type Details, type Item, type KnownEntry, toContent } from "./items.js";
import { hasSameText, isRewrite, isTeaser, textOf, type Written } from "./text.js";

export type Version = Pick<Content, "title" | "url" | "html" | "bodyHash">;

export interface Edit {
  id: number;
  /** The item's, so that it counts as unchanged from now on. */
  hash: string;
  /** What the entry becomes. Without it, the entry stays as it is. */
  content?: Content;
  /** A title or text to add to its versions. */
  version?: Version;
  edited: FullEntry["edited"];
}

export interface Editing {
  now: number;
  /** When the feed was polled before. */
  polledAt?: number | null;
  /** The stored entries are another reader's, so a difference is not the publisher's doing. */
  imported?: boolean;
  /** The items are a page's list, which has less of each post than its feed had. */
  fromPage?: boolean;
}

/** What a decoder puts for bytes that it cannot read. */
const GARBLED = "\ufffd";
const COUNTED = "comments?|replies|points?|votes?|upvotes?|likes?|views?|shares?|stars?";
const COUNTER = new RegExp(`\\b\\d[\\d.,]{0,12}k? (?:${COUNTED})\\b|\\b(?:${COUNTED})[:( ]{1,3}\\d[\\d.,]{0,12}`, "gi");

const allOf = (entry: Written) => `${entry.title}\n${textOf(entry)}`;
const differOnlyIn = (pattern: RegExp, a: Written, b: Written) =>
  allOf(a).replace(pattern, "") === allOf(b).replace(pattern, "");
const garbledIn = (entry: Written) => allOf(entry).split(GARBLED).length;

export function planEdit(item: Item, entry: KnownEntry, { now, polledAt, imported, fromPage }: Editing): Edit {
  const { details = "{}", kept = false, edited = null, versions = [] } = entry.stored ?? {};
  const before: Details = JSON.parse(details);
  const wasSeen = versions.some(({ title, bodyHash }) => title === item.title && bodyHash === item.bodyHash);
  const unchanged = { id: entry.id, hash: item.hash, edited };
  // Of a list that shows less than is stored, only a new title is taken.
  const showsLess = fromPage && textOf(item).length < textOf(entry).length;
  if (showsLess && (imported || !hasNewTitle(item, entry))) return unchanged;
  const content = showsLess
    ? toContent({ ...entry, html: entry.html ?? "", details, title: item.title, hash: item.hash })
    : withoutLosses(withEnclosures(item, entry, before), entry, before);
  const reworded = decodeReferences(content.title) !== decodeReferences(entry.title) || !hasSameText(content, entry);
  // The entry goes on showing what it has, and the item's wording can still be looked up.
  const setAside = { ...unchanged, version: reworded && !wasSeen ? content : undefined };

  if (garbledIn(item) > garbledIn(entry)) return differOnlyIn(/[^\w]/g, item, entry) ? unchanged : setAside;
  if (isStale(item, before, wasSeen, now)) return setAside;
  if (!reworded) return { ...unchanged, content, edited: edited === "withheld" ? null : edited };
  const isQuiet = imported || !entry.hash;
  if (kept && isRewrite(entry, content)) return { ...setAside, edited: isQuiet ? edited : "withheld" };

  const changed = { ...unchanged, content, version: content };
  if (isQuiet || (!entry.bodyHash && content.title === entry.title) || differOnlyIn(COUNTER, content, entry))
    return changed;
  // Text that changes at every poll is no news, be it a number or, after a few polls, anything.
  const changedLastTime = versions.length > 1 && (versions.at(-1)?.seenAt ?? 0) >= (polledAt ?? Infinity);
  const isSmall = differOnlyIn(/\d+/g, content, entry) || (versions.length > 3 && !isRewrite(entry, content));
  return { ...changed, edited: changedLastTime && isSmall ? null : "shown" };
}

/** A list may cut a long title short, which is no new one. */
function hasNewTitle({ title }: Item, entry: KnownEntry): boolean {
  const start = title.replace(/ ?(?:…|\.\.\.)$/, "");
  return start === title ? title !== "" && title !== entry.title : !entry.title.startsWith(start);
}

/** Whether a cache serves what has been corrected since. */
function isStale({ entry }: Item, { updated }: Details, wasSeen: boolean, now: number): boolean {
  if (updated === undefined || updated > now) return false;
  return entry.updated ? entry.updated.getTime() < updated : wasSeen;
}

/** No version holds an episode's file, so an item that lists none leaves the stored ones. */
function withEnclosures(item: Item, { enclosure }: KnownEntry, { enclosures }: Details): Item {
  if (item.enclosure || !enclosure) return item;
  const details = JSON.stringify({ ...JSON.parse(item.details), enclosures });
  return { ...item, enclosure, details, content: undefined };
}

/** The item, with the stored title, link and text wherever it has none, or only a teaser. */
function withoutLosses(item: Item, entry: KnownEntry, before: Details): Content {
  const title = item.title || entry.title;
  const url = item.url ?? entry.url;
  const summary = { ...entry, html: before.summary ?? "", bodyHash: "summary" };
  const losesText =
    entry.html &&
    !hasSameText(item, entry) &&
    (!textOf(item) ? textOf(entry) || !item.html : isTeaser(entry, item) || hasSameText(item, summary));
  if (!losesText)
    return title === item.title && url === item.url ? toContent(item) : { ...toContent(item), title, url };
  const { html = "", bodyHash } = entry;
  const details = JSON.stringify({ ...before, ...JSON.parse(item.details) });
  return toContent({ ...item, title, url, html, bodyHash, details, content: undefined });
}
