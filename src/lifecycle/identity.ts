import type { Feed } from "../formats/model.js";
import type { FeedIdentity, Question } from "../model/notice.js";
import { nameOf, stop } from "./change.js";
import { shorten } from "./items.js";
import type { Change, Tracked } from "./types.js";

const UNRELIABLE = 2;

/** RSS 1.0's `rdf:about` is an address, not a permanent id. */
function permanentIdOf(feed: Feed): string | null {
  const isRdf = feed.format === "rss" && (feed.version === "1.0" || feed.version === "0.90");
  const id = feed.podcast?.guid ?? (isRdf ? undefined : feed.id);
  return id ? shorten(id, 2000) : null;
}

export const titleOf = (feed: Feed): string | null => (feed.title ? shorten(feed.title, 500) : null);

export function compareIds({ permanentId, memory }: Tracked, feed: Feed): "equal" | "different" | "lacking" {
  const id = permanentIdOf(feed);
  if (!id || !permanentId || (memory.idChanges ?? 0) >= UNRELIABLE) return "lacking";
  return id === permanentId ? "equal" : "different";
}

const sharesTitle = (tracked: Tracked, feed: Feed) => tracked.title !== null && tracked.title === titleOf(feed);

/** `shared` is the number of its entries that are stored already. */
export function isSameFeed(tracked: Tracked, feed: Feed, shared: number, moved: boolean): boolean {
  const ids = compareIds(tracked, feed);
  const related = shared > 0 || sharesTitle(tracked, feed);
  if (moved) return ids === "equal" || (ids === "lacking" && related);
  return ids !== "different" || related;
}

/** Nothing has pointed to a feed that is merely found on the site, so it takes more to be the lost one. */
export function isLostFeed(tracked: Tracked, feed: Feed, shared: number): boolean {
  return compareIds(tracked, feed) === "equal" || (shared > 0 && sharesTitle(tracked, feed));
}

/** Takes the id of a document that is the same feed. */
export function adoptId({ next, history }: Change, feed: Feed): void {
  const id = permanentIdOf(feed);
  if (compareIds(next, feed) === "different") {
    next.memory.idChanges = (next.memory.idChanges ?? 0) + 1;
    const more = next.memory.idChanges >= UNRELIABLE ? " It keeps changing, so it no longer counts." : "";
    history.push({ kind: "id-changed", message: `The feed's id changed from ${next.permanentId} to ${id}.${more}` });
  } else {
    noteSteadyId(next);
  }
  next.permanentId = id ?? next.permanentId;
}

export function noteSteadyId({ memory }: Tracked): void {
  if ((memory.idChanges ?? 0) < UNRELIABLE) memory.idChanges = undefined;
}

const describe = (feed: FeedIdentity) => `“${nameOf(feed)}” (${feed.id ? `id ${feed.id}` : "no id"}, ${feed.url})`;

/** Asks the user, once, about the different feed at `url`. With no entry in common, polling waits for the answer. */
export function askAbout(change: Change, feed: Feed, url: string, shared: number): void {
  const { next } = change;
  const question: Question = {
    current: { title: next.title, id: next.permanentId, url: next.url },
    other: { title: titleOf(feed), id: permanentIdOf(feed), url },
    shared,
  };
  const message =
    `${describe(question.current)} now leads to a different feed, ${describe(question.other)}. ` +
    `They share ${shared} ${shared === 1 ? "entry" : "entries"}. Start a new subscription?`;
  const notice = { kind: "different-feed", message, question } as const;
  if (shared === 0) {
    stop(change, "held", "Its address now leads to a different feed.", notice);
  } else if (next.memory.askedAbout !== url) {
    change.clear.push("different-feed");
    change.raise.push(notice);
  }
  next.memory.askedAbout = url;
}
