// The user's own tags on entries.
import { type SqlBool, sql } from "kysely";
import { groupBy } from "../groups.js";
import { cleanTag, tagKey } from "../query/tags.js";
import { inChunks } from "./chunks.js";
import { noteChanged } from "./entry-changes.js";
import type { Session } from "./store.js";

export interface TagChange {
  entryId: number;
  name: string;
  /** False takes the tag off. */
  present?: boolean;
  /** When the user made the change. A rule's or another reader's tag has the time 0, so any change of the user's is newer. */
  at?: number;
}

// A literal, since only that lets the planner use a partial index.
const PRESENT = sql<SqlBool>`present = 1`;

/** The entry of the row at hand has a tag. */
export const IS_TAGGED = sql<SqlBool>`exists (select 1 from "entryTags" where "entryId" = entries.id and ${PRESENT})`;

/** A tag was put on the entry of the row at hand, or taken off it, at `time` or later. */
export const retaggedSince = (time: unknown) =>
  sql<SqlBool>`exists (select 1 from "entryTags" where "entryId" = entries.id and "changedAt" >= ${time})`;

const inUse = ({ db }: Session, userId: number) =>
  db.selectFrom("entryTags").where("entryTags.userId", "=", userId).where(PRESENT);

/** How the user spells this tag, if any entry has it. */
export async function storedName(session: Session, userId: number, name: string): Promise<string | undefined> {
  return (await inUse(session, userId).select("name").where("key", "=", tagKey(name)).limit(1).executeTakeFirst())
    ?.name;
}

/**
 * Puts tags on the user's entries and takes them off, unless a newer change stands. A tag that is in use keeps its
 * spelling. Empty names and unknown entries are passed over. Gives the ids of the entries whose tags are now different.
 */
export async function changeTags(session: Session, userId: number, changes: TagChange[], now: number) {
  const { db, dialect } = session;
  const changed = new Set<number>();
  const named = changes.flatMap((change) => {
    const name = cleanTag(change.name);
    return name ? { ...change, name } : [];
  });
  for (const [key, all] of groupBy(named, ({ name }) => tagKey(name))) {
    const name = (await storedName(session, userId, key)) ?? all[0].name;
    const byEntry = new Map(all.map((change) => [change.entryId, change]));
    await inChunks([...byEntry.keys()], async (ids) => {
      const entries = await db
        .selectFrom("entries")
        .leftJoin("entryTags", (join) => join.onRef("entryId", "=", "id").on("key", "=", key))
        .select(["id", "entries.userId", "entries.placedAt", "entries.datedAt", "present", "changedAt"])
        .where(dialect.oneOf("id", ids))
        .execute();
      const rows = entries.flatMap(({ id: entryId, placedAt, datedAt, ...before }) => {
        const { present = true, at = 0 } = byEntry.get(entryId) ?? {};
        const [changedAt, storedAt] = [Math.min(at, now), before.changedAt ?? 0];
        // A stored time that is still to come is from before the clock was set back.
        if (before.userId !== userId || (storedAt > changedAt && (storedAt <= now || at === 0))) return [];
        if (present !== Boolean(before.present)) changed.add(entryId);
        return { entryId, key, userId, name, present: Number(present), changedAt, placedAt, datedAt };
      });
      const onConflict = `("entryId", key) do update
        set name = excluded.name, present = excluded.present, "changedAt" = excluded."changedAt"`;
      await dialect.insert(db, "entryTags", rows, { onConflict });
    });
  }
  await noteChanged(session, [...changed]);
  return changed;
}

const byName = (a: { name: string }, b: { name: string }) => (tagKey(a.name) < tagKey(b.name) ? -1 : 1);

/** By entry id, each entry's tags in the order of their names. Entries without any are left out. */
export async function tagsOf({ db, dialect }: Session, entryIds: number[]) {
  const rows = await db
    .selectFrom("entryTags")
    .select(["entryId", "name", "changedAt as at"])
    .where(dialect.oneOf("entryId", entryIds))
    .where(PRESENT)
    .execute();
  return groupBy(rows.sort(byName), ({ entryId }) => entryId);
}

/** The ids of the user's entries with this tag. */
export async function taggedWith(session: Session, userId: number, name: string): Promise<number[]> {
  const rows = await inUse(session, userId).select("entryId").where("key", "=", tagKey(name)).execute();
  return rows.map(({ entryId }) => entryId);
}

/** The tags that are in use, in the order of their names. It reads only indexes, and one row for each name. */
export async function tagCounts(session: Session, userId: number) {
  const byKey = inUse(session, userId)
    .select(["key", sql<number>`count(*)`.as("count")])
    .groupBy("key");
  // The plus keeps the planner on the short index of unread entries.
  const isUnread = sql<SqlBool>`exists (select 1 from entries where entries."userId" = ${userId} and read = 0
    and entries."placedAt" = "entryTags"."placedAt" and entries."datedAt" = "entryTags"."datedAt" and +id = "entryId")`;
  const unread = new Map((await byKey.where(isUnread).execute()).map(({ key, count }) => [key, count]));
  const tags = [];
  for (const { key, count } of await byKey.execute())
    tags.push({ name: (await storedName(session, userId, key)) ?? key, count, unread: unread.get(key) ?? 0 });
  return tags.sort(byName);
}
