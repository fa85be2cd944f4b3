// The stored entries that a document is matched against.

import { type Expression, type SqlBool, sql } from "kysely";
import { groupBy } from "../groups.js";
import {
  type EntryFingerprint,
  fingerprintOf,
  type KnownEntry,
  type Matchable,
  twinKeyOf,
} from "../lifecycle/items.js";
import { inChunks } from "./chunks.js";
import type { Session } from "./store.js";
import { IS_KEPT, versionMarks } from "./versions.js";

type Row = Omit<KnownEntry, "keys" | "pruned"> & { pruned: number };

type Key = { key: string; entryId: number };

const FINGERPRINT = sql`id, title, url, enclosure, published, "bodyHash", hash`;

async function knownWhere({ db }: Session, condition: Expression<SqlBool>): Promise<KnownEntry[]> {
  const query = sql<Row>`select ${FINGERPRINT}, 0 as pruned from entries where ${condition}
    union all select ${FINGERPRINT}, 1 from tombstones where ${condition}`;
  return (await query.execute(db)).rows.map((row) => toKnown(row.id, row, row.pruned === 1));
}

function toKnown(id: number, entry: EntryFingerprint, pruned: boolean): KnownEntry {
  return { id, pruned, keys: [], ...fingerprintOf(entry) };
}

function withKeys(entries: KnownEntry[], keys: Key[]): KnownEntry[] {
  const known = new Map<number, KnownEntry>();
  for (const entry of entries) known.set(entry.id, entry);
  for (const { key, entryId } of keys) {
    const own = known.get(entryId)?.keys;
    if (own && !own.includes(key)) own.push(key);
  }
  return [...known.values()];
}

export async function allKnown(session: Session, subscriptionId: number): Promise<KnownEntry[]> {
  const keys = await session.db
    .selectFrom("entryKeys")
    .select(["key", "entryId"])
    .where("subscriptionId", "=", subscriptionId)
    .execute();
  return withKeys(await knownWhere(session, sql`"subscriptionId" = ${subscriptionId}`), keys);
}

async function keysAmong(session: Session, subscriptionId: number, sought: string[]) {
  if (sought.length === 0) return [];
  const query = sql<Key & { hash: string | null }>`select key, "entryId", hash from "entryKeys"
    left join entries on id = "entryId"
    where "entryKeys"."subscriptionId" = ${subscriptionId} and ${session.dialect.oneOf("key", sought)}`;
  return (await query.execute(session.db)).rows;
}

/** Among the entries that the feed may have listed last, pruned or not. */
function isRecent(subscriptionId: number, listed: number) {
  const latest = (table: string, order: string) => sql`select id from (select id from ${sql.table(table)}
    where "subscriptionId" = ${subscriptionId} order by ${sql.ref(order)} desc limit ${2 * listed + 200}) as ${sql.id(table)}`;
  return sql<SqlBool>`id in (${latest("entries", "placedAt")} union all ${latest("tombstones", "published")})`;
}

/** The stored entries that any rule could match with these items. The cost follows the document, not the history. */
export async function knownFor(
  session: Session,
  subscriptionId: number,
  items: Matchable[],
  listed = items.length,
): Promise<KnownEntry[]> {
  const { oneOf } = session.dialect;
  const sought = items.flatMap(({ keys }) => keys);
  const own = await keysAmong(session, subscriptionId, sought);
  const stored = new Set(own.map(({ hash }) => hash));
  const rest = items.filter(({ hash }) => !hash || !stored.has(hash));
  const twins = rest.flatMap((item) => twinKeyOf(item) ?? []);
  const keys = [...own, ...(await keysAmong(session, subscriptionId, twins))];

  // Most entries are unchanged, and then the item itself has all that is stored.
  const byHash = new Map(items.map((item) => [item.hash, item]));
  const unchanged: KnownEntry[] = [];
  const others: number[] = [];
  for (const { entryId, hash } of keys) {
    const item = hash ? byHash.get(hash) : undefined;
    if (item) unchanged.push(toKnown(entryId, item, false));
    else others.push(entryId);
  }
  const rows = others.length > 0 ? [...unchanged, ...(await knownWhere(session, oneOf("id", others)))] : unchanged;

  const dates = rest.flatMap(({ published }) => published ?? []);
  const titles = rest.flatMap(({ published, title }) => (published === null && title ? title : []));
  const inFeed = (condition: Expression<SqlBool>) =>
    knownWhere(session, sql`"subscriptionId" = ${subscriptionId} and ${condition}`);
  const byDate = dates.length > 0 ? await inFeed(oneOf("published", dates)) : [];
  const byTitle = titles.length > 0 ? await inFeed(sql`published is null and ${oneOf("title", titles)}`) : [];
  // A new engine may have changed the dates as well as the keys.
  const found = new Set(keys.map(({ key }) => key));
  const unknown = rest.filter((item) => !item.keys.some((key) => found.has(key)));
  const named =
    unknown.length > 1 && unknown.length * 2 > items.length ? unknown.flatMap(({ title }) => title || []) : [];
  const recent =
    named.length > 0
      ? await knownWhere(session, sql`${oneOf("title", named)} and ${isRecent(subscriptionId, listed)}`)
      : [];
  return withKeys([...byDate, ...byTitle, ...recent, ...rows], keys);
}

/** Of entries that have one thing in common with an item, only the latest few are compared by their text. */
const COMPARED = 3;

/** Reads the texts of the entries that `items` may be edits of, into those entries, and gives them. */
export async function readTexts(session: Session, known: KnownEntry[], items: Matchable[]): Promise<KnownEntry[]> {
  const [stored, listed] = [known, items].map((side) => new Set(side.map(({ hash }) => hash || undefined)));
  const isChanged =
    (other?: Set<string | undefined>) =>
    ({ hash }: { hash: string }) =>
      !hash || !other?.has(hash);
  const cluesOf = ({ keys, title, url, published, enclosure }: Matchable | KnownEntry) =>
    [...keys, title, url, published, enclosure].filter(Boolean);
  const changed = items.filter(isChanged(stored));
  const room = new Map<unknown, number>();
  for (const clue of [...changed.flatMap(cluesOf), ...changed.map(twinKeyOf)])
    room.set(clue, (room.get(clue) ?? COMPARED - 1) + 1);
  const takesRoom = (clue: unknown) => (room.get(clue) ?? 0) > 0 && room.set(clue, (room.get(clue) ?? 0) - 1);
  const candidates = changed.length > 0 ? known.filter((entry) => !entry.pruned).filter(isChanged(listed)) : [];
  const wanted = candidates.sort((a, b) => b.id - a.id).filter((entry) => cluesOf(entry).filter(takesRoom).length > 0);
  await withTexts(session, wanted);
  return wanted;
}

export function withTexts(session: Session, entries: KnownEntry[]): Promise<void> {
  return inChunks(entries, async (chunk) => {
    const ids = chunk.map(({ id }) => id);
    const versions = groupBy(await versionMarks(session, ids), ({ entryId }) => entryId);
    const rows = await session.db
      .selectFrom("entries")
      .innerJoin("bodies", "bodies.entryId", "entries.id")
      .select(["id", "html", "details", "edited", IS_KEPT.as("kept")])
      .where(session.dialect.oneOf("id", ids))
      .execute();
    for (const { id, html, details, edited, kept } of rows) {
      const stored = { details, edited, kept: Boolean(kept), versions: versions.get(id) ?? [] };
      Object.assign(chunk[ids.indexOf(id)] ?? {}, { html, stored });
    }
  });
}

/** The links and titles of a feed's latest entries, newest first. */
export const latestLinks = ({ db }: Session, subscriptionId: number, limit: number) =>
  db
    .selectFrom("entries")
    .select(["url", "title"])
    .where("subscriptionId", "=", subscriptionId)
    .orderBy("placedAt", "desc")
    .limit(limit)
    .execute();
