// Makes one subscription of two that have come to have the same address.

import { setImmediate } from "node:timers/promises";
import type { KnownEntry } from "../../lifecycle/items.js";
import { matchEntries } from "../../lifecycle/matching.js";
import { hasSameText, textOf } from "../../lifecycle/text.js";
import { articlesOf, keepArticle } from "../../store/articles.js";
import { inChunks } from "../../store/chunks.js";
import { addHistory } from "../../store/history.js";
import { allKnown, readTexts } from "../../store/known.js";
import { type Double, mergeSubscriptions } from "../../store/merge.js";
import { reviewPush } from "../../store/pushes.js";
import type { Session } from "../../store/store.js";
import { isEarlierFeed, subscriptionsAt, subscriptionsById } from "../../store/subscriptions.js";
import { followMerge } from "../rules/follow-renames.js";

/** The one that stays is not pruned, has more text, or else was there first. */
const isBetter = (a: KnownEntry, b: KnownEntry) =>
  (Number(b.pruned) - Number(a.pruned) || textOf(a).length - textOf(b).length || b.id - a.id) > 0;

async function findDoubles(session: Session, one: number, other: number): Promise<Double[]> {
  const byId = (entry: KnownEntry) => ({ ...entry, keyedBy: "id" as const });
  const sought = (await allKnown(session, other)).map(byId);
  // Each step is long for a large feed, so requests are served between them.
  await setImmediate();
  const known = await allKnown(session, one);
  await readTexts(session, known, sought);
  await readTexts(session, sought, known.map(byId));
  await setImmediate();
  const matches = matchEntries(sought, known, { whole: true, elsewhere: true, listed: known.length });
  // One of each pair is deleted, so a shared key is not enough.
  const alike = [...matches].filter(([a, b]) => a.title === b.title || (a.bodyHash && hasSameText(a, b)));
  return alike.map(([a, b]) => {
    const [keep, drop] = isBetter(a, b) ? [a, b] : [b, a];
    return { keep, drop, differs: !drop.pruned && (keep.title !== drop.title || !hasSameText(keep, drop)) };
  });
}

/** An article's page may be gone by now, so it is not dropped with its entry. */
async function handOverArticles(session: Session, userId: number, doubles: Double[]): Promise<void> {
  await inChunks(doubles, async (chunk) => {
    const ids = chunk.flatMap(({ keep, drop }) => [keep.id, drop.id]);
    const articles = await articlesOf(session, ids);
    for (const { keep, drop } of chunk) {
      const article = articles.get(drop.id);
      if (article && !articles.has(keep.id)) await keepArticle(session, userId, keep.id, article);
    }
  });
}

/** Merges the user's other subscriptions at its new address into one that has moved. Gives the ids of doubled entries. */
export async function mergeAtNewAddress(session: Session, id: number, now: number): Promise<Set<number>> {
  const dropped = new Set<number>();
  const [moved] = await subscriptionsById(session, [id]);
  if (moved?.role !== "feed") return dropped;
  for (const other of await subscriptionsAt(session, moved.userId, moved.url)) {
    if (other.id === id || isEarlierFeed(other, moved)) continue;
    await reviewPush(session, { id: other.id, userId: other.userId }, now);
    const doubles = await findDoubles(session, id, other.id);
    await handOverArticles(session, moved.userId, doubles);
    await mergeSubscriptions(session, moved, other, doubles);
    if (other.role === "feed") await followMerge(session, moved.userId, other.id, id);
    const what = other.role === "feed" ? "Merged with your other" : "Took over the stars of your removed";
    await addHistory(session, id, [{ kind: "merged", message: `${what} subscription to ${moved.url}.` }], now);
    for (const { drop } of doubles) dropped.add(drop.id);
  }
  return dropped;
}
