import { setImmediate } from "node:timers/promises";
import { resume } from "../../lifecycle/decisions.js";
import type { Known } from "../../lifecycle/items.js";
import { matchEntries } from "../../lifecycle/matching.js";
import { articlesOf } from "../../store/articles.js";
import { inChunks } from "../../store/chunks.js";
import { addHistory } from "../../store/history.js";
import { allKnown } from "../../store/known.js";
import { bodyLengths, type Double, mergeSubscriptions } from "../../store/merge.js";
import type { Session } from "../../store/store.js";
import { saveTracked, subscriptionsAt, subscriptionsById } from "../../store/subscriptions.js";
import { keepArticle } from "../articles/store-article.js";
import { followMerge } from "../rules/follow-renames.js";

async function findDoubles(session: Session, one: number, other: number): Promise<Double[]> {
  const sought = (await allKnown(session, other)).map((known) => ({ ...known, keyedBy: "id" as const }));
  // Each step is long for a large feed, so requests are served between them.
  await setImmediate();
  const known = await allKnown(session, one);
  await setImmediate();
  const matches = matchEntries(sought, known, { whole: true, elsewhere: true });
  // One of each pair is deleted, so a shared key is not enough.
  const alike = [...matches].filter(([a, b]) => a.title === b.title || (a.bodyHash && a.bodyHash === b.bodyHash));
  const differing = alike.flatMap(([a, b]) => (a.bodyHash === b.bodyHash ? [] : [a.id, b.id]));
  const lengths = await bodyLengths(session, differing);
  const fuller = (a: Known, b: Known) => (lengths.get(a.id) ?? 0) - (lengths.get(b.id) ?? 0);
  // The one that stays is not pruned, has more text, or else was there first.
  return alike.map(([a, b]) =>
    (Number(b.pruned) - Number(a.pruned) || fuller(a, b) || b.id - a.id) > 0
      ? { keep: a, drop: b }
      : { keep: b, drop: a },
  );
}

/** An article's page may be gone by now, so it is not dropped with its entry. */
async function handOverArticles(session: Session, userId: number, doubles: Double[]): Promise<void> {
  await inChunks(doubles, async (chunk) => {
    const articles = await articlesOf(
      session,
      chunk.flatMap(({ keep, drop }) => [keep.id, drop.id]),
    );
    for (const { keep, drop } of chunk) {
      const article = articles.get(drop.id);
      if (article && !articles.has(keep.id)) await keepArticle(session, userId, keep.id, article);
    }
  });
}

async function goOnPolling(session: Session, id: number, now: number): Promise<void> {
  for (const paused of await subscriptionsById(session, [id]))
    await saveTracked(session, paused, resume(paused, now).next);
}

/** Merges the user's other subscriptions at its new address into one that has moved. Gives the ids of doubled entries. */
export async function mergeAtNewAddress(session: Session, id: number, now: number): Promise<Set<number>> {
  const dropped = new Set<number>();
  const [moved] = await subscriptionsById(session, [id]);
  if (moved?.role !== "feed") return dropped;
  for (const other of await subscriptionsAt(session, moved.userId, moved.url)) {
    // A stopped one with another id holds the entries of a feed that was at this address before.
    const earlier =
      other.status !== "active" && other.permanentId && moved.permanentId && other.permanentId !== moved.permanentId;
    if (other.id === id || earlier) continue;
    const doubles = await findDoubles(session, id, other.id);
    await handOverArticles(session, moved.userId, doubles);
    await mergeSubscriptions(session, moved, other, doubles);
    await followMerge(session, moved.userId, other.id, id);
    await addHistory(
      session,
      id,
      [{ kind: "merged", message: `Merged with your other subscription to ${moved.url}.` }],
      now,
    );
    if (other.status === "active" && moved.status === "paused") await goOnPolling(session, id, now);
    for (const { drop } of doubles) dropped.add(drop.id);
  }
  return dropped;
}
