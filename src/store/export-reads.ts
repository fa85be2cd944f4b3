// Reads a user's rows for the full export.
import { sql } from "kysely";
import { groupBy, pluck } from "../groups.js";
import { idsWhere } from "./entry-removal.js";
import type { Session } from "./store.js";
import { tagsOf } from "./tags.js";
import { versionsOf } from "./versions.js";

const PAGE = 100;

/** But for those that were merged into others, which only keep an old id working. */
export function subscriptionRows({ db }: Session, userId: number) {
  const own = db.selectFrom("subscriptions").selectAll().where("userId", "=", userId);
  return own.where("role", "!=", "merged").orderBy("id").execute();
}

/** These subscriptions' lines of history and days of traffic, each by its subscription. */
export async function pastRows({ db, dialect }: Session, userId: number, subscriptionIds: number[]) {
  const theirs = dialect.oneOf("subscriptionId", subscriptionIds);
  const lines = db.selectFrom("history").selectAll().where(theirs).orderBy("id");
  const days = db.selectFrom("traffic").selectAll().where("userId", "=", userId).where(theirs).orderBy("day");
  return {
    history: groupBy(await lines.execute(), ({ subscriptionId }) => subscriptionId),
    traffic: groupBy(await days.execute(), ({ subscriptionId }) => subscriptionId),
  };
}

/** Entries with their bodies. */
function entryRows({ db, dialect }: Session, ids: number[]) {
  const joined = db.selectFrom("entries").innerJoin("bodies", "bodies.entryId", "entries.id").selectAll();
  return joined.where(dialect.oneOf("entries.id", ids)).orderBy("entries.id").execute();
}

/** A subscription's entries and then its tombstones, in pages, each with its type and keys. */
export async function* entryPages(session: Session, subscriptionId: number) {
  const { db } = session;
  const own = sql<boolean>`"subscriptionId" = ${subscriptionId}`;
  // The ids come first, so that no entry is read without its keys, and one pruned meanwhile has its tombstone read.
  const ids = await idsWhere(session, own);
  const known = await db.selectFrom("entryKeys").select(["key", "entryId"]).where(own).orderBy("key").execute();
  const keys = groupBy(known, ({ entryId }) => entryId);
  const keysOf = (id: number) => pluck(keys.get(id) ?? [], "key");
  for (let start = 0; start < ids.length; start += PAGE) {
    const page = ids.slice(start, start + PAGE);
    const versions = groupBy(await versionsOf(session, page), ({ entryId }) => entryId);
    const tags = await tagsOf(session, page);
    yield (await entryRows(session, page)).map((row) => ({
      type: "entry",
      ...row,
      keys: keysOf(row.id),
      versions: versions.get(row.id) ?? [],
      tags: tags.get(row.id)?.map(({ name, at }) => ({ name, at })) ?? [],
    }));
  }
  const tombstones = await db.selectFrom("tombstones").selectAll().where(own).orderBy("id").execute();
  yield tombstones.map((row) => ({ type: "tombstone", ...row, keys: keysOf(row.id) }));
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
