// The same story in several of a user's feeds: entries with the same link, tracking aside, and the same title.
import { hash } from "node:crypto";
import { sql } from "kysely";
import { withoutTracking } from "../formats/tracking.js";
import { groupBy } from "../groups.js";
import { storyLink } from "../query/links.js";
import { inChunks } from "./chunks.js";
import { noteChanged } from "./entry-changes.js";
import type { Session } from "./store.js";

type Told = { story: number | null };

/** A number of 52 bits. Titles may differ in case and punctuation, and an untitled post goes by its first words. */
export function storyOf(userId: number, entry: { url: string | null; title: string; excerpt: string }): number | null {
  if (!entry.url) return null;
  const title = (entry.title || entry.excerpt)
    .normalize()
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, " ")
    .trim();
  const story = `${userId}\n${storyLink(withoutTracking(entry.url))}\n${title}`;
  return Number.parseInt(hash("sha256", story, "hex").slice(0, 13), 16);
}

export const storiesOf = async ({ db, dialect }: Session, ids: number[]) =>
  ids.length === 0
    ? []
    : db.selectFrom("entries").select(["id", "userId", "story"]).where(dialect.oneOf("id", ids)).execute();

/** Those of a subscription's stories that are in another one too. */
export function sharedStories({ db }: Session, subscriptionId: number): Promise<Told[]> {
  const elsewhere = sql<boolean>`exists (select 1 from entries as other
    where other.story = entries.story and other."subscriptionId" <> ${subscriptionId})`;
  const own = db.selectFrom("entries").select("story").where("subscriptionId", "=", subscriptionId);
  return own.where(elsewhere).execute();
}

const distinctStories = (entries: Told[]) => [...new Set(entries.flatMap(({ story }) => story ?? []))];

const tellingOf = ({ db, dialect }: Session, stories: number[]) =>
  db
    .selectFrom("entries")
    .innerJoin("subscriptions", "subscriptions.id", "subscriptionId")
    .where(dialect.oneOf("story", stories));

/**
 * Works out anew which entries of these stories are duplicates. A feed that was removed makes none.
 * Other devices are told of the changes, but for entries from `firstNewId` on, which they have yet to fetch.
 */
export function markDuplicates(session: Session, entries: Told[], firstNewId = Infinity): Promise<void> {
  return inChunks(distinctStories(entries), async (stories) => {
    const told = tellingOf(session, stories).select(["entries.id", "story", "subscriptionId", "role", "duplicate"]);
    const rows = (await told.execute()).sort((a, b) => a.id - b.id);
    const wrong = [...groupBy(rows, ({ story }) => story).values()].flatMap((same) => {
      const earlier = new Set<number>();
      return same.flatMap(({ id, subscriptionId, role, duplicate }) => {
        const isDuplicate = earlier.size > Number(earlier.has(subscriptionId));
        if (role === "feed") earlier.add(subscriptionId);
        return isDuplicate === Boolean(duplicate) ? [] : id;
      });
    });
    if (wrong.length === 0) return;
    const update = session.db.updateTable("entries").set({ duplicate: sql`1 - duplicate` });
    await update.where(session.dialect.oneOf("id", wrong)).execute();
    const fetched = wrong.filter((id) => id < firstNewId);
    await noteChanged(session, fetched);
  });
}

/** By story, the first entry of it in each of the user's feeds, earliest first. */
export async function feedsTelling(session: Session, userId: number, entries: Told[]) {
  const rows = await tellingOf(session, distinctStories(entries))
    .select(["story", "subscriptions.id as feedId", sql<number>`min(entries.id)`.as("id")])
    .select(["subscriptions.title", "customTitle", "subscriptions.url"])
    // The plus keeps the planner on the stories' index.
    .where(sql<boolean>`+subscriptions."userId" = ${userId} and role = ${"feed"}`)
    .groupBy(["story", "subscriptions.id"])
    .execute();
  return groupBy(
    rows.sort((a, b) => a.id - b.id),
    ({ story }) => story,
  );
}
