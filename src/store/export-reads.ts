// Reads a user's rows for the full export.
import { addTo, groupBy } from "../groups.js";
import type { Session } from "./store.js";
import { tagsOf } from "./tags.js";
import { versionsOf } from "./versions.js";

const PAGE = 100;

/** But for those that were merged into others, which only keep an old id working. */
export function subscriptionRows({ db }: Session, userId: number) {
  const own = db.selectFrom("subscriptions").selectAll().where("userId", "=", userId);
  return own.where("role", "!=", "merged").orderBy("id").execute();
}

export function trafficRows({ db }: Session, userId: number, subscriptionId: number) {
  return db
    .selectFrom("traffic")
    .selectAll()
    .where("userId", "=", userId)
    .where("subscriptionId", "=", subscriptionId)
    .orderBy("day")
    .execute();
}

/** Entries with their bodies. */
export function entryRows({ db, dialect }: Session, ids: number[]) {
  const joined = db.selectFrom("entries").innerJoin("bodies", "bodies.entryId", "entries.id").selectAll();
  return joined.where(dialect.oneOf("entries.id", ids)).orderBy("entries.id").execute();
}

/** A subscription's entries and then its tombstones, in pages, each with its keys. */
export async function* entryPages(session: Session, subscriptionId: number) {
  const { db } = session;
  // The ids come first, so that no entry is read without its keys, and one pruned meanwhile has its tombstone read.
  const ids = await db.selectFrom("entries").select("id").where("subscriptionId", "=", subscriptionId).execute();
  const keys = new Map<number, string[]>();
  const known = db.selectFrom("entryKeys").select(["key", "entryId"]).where("subscriptionId", "=", subscriptionId);
  for (const { key, entryId } of await known.orderBy("key").execute()) addTo(keys, entryId, key);
  const withKeys = <Row extends { id: number }>(row: Row) => Object.assign(row, { keys: keys.get(row.id) ?? [] });
  const ordered = ids.map(({ id }) => id).sort((a, b) => a - b);
  for (let start = 0; start < ordered.length; start += PAGE) {
    const page = ordered.slice(start, start + PAGE);
    const versions = groupBy(await versionsOf(session, page), ({ entryId }) => entryId);
    const tags = await tagsOf(session, page);
    const rows = (await entryRows(session, page)).map((row) => ({
      ...withKeys(row),
      versions: versions.get(row.id) ?? [],
      tags: tags.get(row.id)?.map(({ name, at }) => ({ name, at })) ?? [],
    }));
    yield { type: "entry" as const, rows };
  }
  const tombstones = db.selectFrom("tombstones").selectAll().where("subscriptionId", "=", subscriptionId);
  yield { type: "tombstone" as const, rows: (await tombstones.orderBy("id").execute()).map(withKeys) };
}

/** A post whose entry was merged into another names that one. */
export async function* postPages({ db }: Session, publicationId: number) {
  const posts = db
    .selectFrom("posts")
    .leftJoin("entryAliases", "entryAliases.id", "posts.entryId")
    .select(["posts.id", "publicationId", "permanentId", "details", "createdAt", "changedAt"])
    .select(({ fn }) => fn.coalesce("entryAliases.entryId", "posts.entryId").as("entryId"))
    .where("publicationId", "=", publicationId);
  for (let after = 0; ; ) {
    const rows = await posts.where("posts.id", ">", after).orderBy("posts.id").limit(PAGE).execute();
    if (rows.length === 0) return;
    yield rows;
    after = rows.at(-1)?.id ?? after;
  }
}
