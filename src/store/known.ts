import { type Expression, type SqlBool, sql } from "kysely";
import { type Known, type Sought, type Traces, twinKeyOf } from "../lifecycle/items.js";
import type { Session } from "./store.js";

type Row = Omit<Known, "keys" | "pruned"> & { pruned: number };

type Key = { key: string; entryId: number };

const TRACES = sql`id, title, url, enclosure, published, "bodyHash", hash`;

async function tracesWhere({ db }: Session, condition: Expression<SqlBool>): Promise<Known[]> {
  const query = sql<Row>`select ${TRACES}, 0 as pruned from entries where ${condition}
    union all select ${TRACES}, 1 from tombstones where ${condition}`;
  return (await query.execute(db)).rows.map((row) => toKnown(row.id, row, row.pruned === 1));
}

function toKnown(id: number, { title, url, enclosure, published, bodyHash, hash }: Traces, pruned: boolean): Known {
  return { id, title, url, enclosure, published, bodyHash, hash, pruned, keys: [] };
}

function withKeys(entries: Known[], keys: Key[]): Known[] {
  const known = new Map<number, Known>();
  for (const entry of entries) known.set(entry.id, entry);
  for (const { key, entryId } of keys) {
    const own = known.get(entryId)?.keys;
    if (own && !own.includes(key)) own.push(key);
  }
  return [...known.values()];
}

export async function allKnown(session: Session, subscriptionId: number): Promise<Known[]> {
  const keys = await session.db
    .selectFrom("entryKeys")
    .select(["key", "entryId"])
    .where("subscriptionId", "=", subscriptionId)
    .execute();
  return withKeys(await tracesWhere(session, sql`"subscriptionId" = ${subscriptionId}`), keys);
}

async function keysAmong(session: Session, subscriptionId: number, sought: string[]) {
  if (sought.length === 0) return [];
  const query = sql<Key & { hash: string | null }>`select key, "entryId", hash from "entryKeys"
    left join entries on id = "entryId"
    where "entryKeys"."subscriptionId" = ${subscriptionId} and ${session.dialect.oneOf("key", sought)}`;
  return (await query.execute(session.db)).rows;
}

/** The stored entries that any rule could match with these items. The cost follows the document, not the history. */
export async function knownFor(session: Session, subscriptionId: number, items: Sought[]): Promise<Known[]> {
  const { oneOf } = session.dialect;
  const sought: string[] = [];
  for (const { keys } of items) for (const key of keys) sought.push(key);
  const own = await keysAmong(session, subscriptionId, sought);
  const stored = new Set(own.map(({ hash }) => hash));
  const rest = items.filter(({ hash }) => !hash || !stored.has(hash));
  const keys = [
    ...own,
    ...(await keysAmong(
      session,
      subscriptionId,
      rest.flatMap((item) => twinKeyOf(item) ?? []),
    )),
  ];

  // Most entries are unchanged, and then the item itself has all that is stored.
  const byHash = new Map(items.map((item) => [item.hash, item]));
  const unchanged: Known[] = [];
  const others: number[] = [];
  for (const { entryId, hash } of keys) {
    const item = hash ? byHash.get(hash) : undefined;
    if (item) unchanged.push(toKnown(entryId, item, false));
    else others.push(entryId);
  }
  const rows = others.length > 0 ? [...unchanged, ...(await tracesWhere(session, oneOf("id", others)))] : unchanged;

  const dates = rest.flatMap(({ published }) => published ?? []);
  const titles = rest.flatMap(({ published, title }) => (published === null && title ? title : []));
  const inFeed = (condition: Expression<SqlBool>) =>
    tracesWhere(session, sql`"subscriptionId" = ${subscriptionId} and ${condition}`);
  const byDate = dates.length > 0 ? await inFeed(oneOf("published", dates)) : [];
  const byTitle = titles.length > 0 ? await inFeed(sql`published is null and ${oneOf("title", titles)}`) : [];
  return withKeys([...rows, ...byDate, ...byTitle], keys);
}
