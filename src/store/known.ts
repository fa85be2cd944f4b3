import { type Expression, type SqlBool, sql } from "kysely";
import type { Known, Sought } from "../lifecycle/items.js";
import type { Session } from "./store.js";

type Row = Omit<Known, "keys" | "pruned"> & { pruned: number };

const TRACES = sql`id, title, url, enclosure, published, "bodyHash", hash`;

async function tracesWhere({ db }: Session, condition: Expression<SqlBool>): Promise<Row[]> {
  const query = sql<Row>`select ${TRACES}, 0 as pruned from entries where ${condition}
    union all select ${TRACES}, 1 from tombstones where ${condition}`;
  return (await query.execute(db)).rows;
}

const keysOf = ({ db }: Session, subscriptionId: number) =>
  db.selectFrom("entryKeys").select(["key", "entryId"]).where("subscriptionId", "=", subscriptionId);

function withKeys(rows: Row[], keys: { key: string; entryId: number }[]): Known[] {
  const known = new Map(rows.map((row) => [row.id, { ...row, pruned: row.pruned === 1, keys: [] as string[] }]));
  for (const { key, entryId } of keys) known.get(entryId)?.keys.push(key);
  return [...known.values()];
}

export async function allKnown(session: Session, subscriptionId: number): Promise<Known[]> {
  const keys = await keysOf(session, subscriptionId).execute();
  return withKeys(await tracesWhere(session, sql`"subscriptionId" = ${subscriptionId}`), keys);
}

/** The stored entries that any rule could match with these items. The cost follows the document, not the history. */
export async function knownFor(session: Session, subscriptionId: number, items: Sought[]): Promise<Known[]> {
  if (items.length === 0) return [];
  const { oneOf } = session.dialect;
  const sought = items.flatMap((item) => (item.twinKey ? [...item.keys, item.twinKey] : item.keys));
  const keys = await keysOf(session, subscriptionId).where(oneOf("key", sought)).execute();
  const rows =
    keys.length > 0
      ? await tracesWhere(
          session,
          oneOf(
            "id",
            keys.map(({ entryId }) => entryId),
          ),
        )
      : [];

  const unchanged = new Set(rows.map(({ hash }) => hash));
  const rest = items.filter(({ hash }) => !unchanged.has(hash));
  const dates = rest.flatMap(({ published }) => published ?? []);
  const titles = rest.flatMap(({ published, title }) => (published === null && title ? title : []));
  const inFeed = (condition: Expression<SqlBool>) =>
    tracesWhere(session, sql`"subscriptionId" = ${subscriptionId} and ${condition}`);
  const byDate = dates.length > 0 ? await inFeed(oneOf("published", dates)) : [];
  const byTitle = titles.length > 0 ? await inFeed(sql`published is null and ${oneOf("title", titles)}`) : [];
  return withKeys([...rows, ...byDate, ...byTitle], keys);
}
