import { sql } from "kysely";
import type { Arrivals, NewEntry } from "../lifecycle/arrivals.js";
import { type Content, tracesOf } from "../lifecycle/items.js";
import { inChunks } from "./chunks.js";
import type { Schema } from "./schema.js";
import type { Indexed, Session } from "./store.js";

export interface Delivery {
  subscription: { id: number; userId: number };
  arrivals: Arrivals;
}

const indexed = (id: number, { title, author, text }: Content): Indexed => ({ id, title, author: author ?? "", text });

/** Rows and bodies, without keys or index. Gives the ids, in the order given. */
export async function insertEntries(
  { db, dialect }: Session,
  entries: { subscription: Delivery["subscription"]; entry: NewEntry; noticeId?: number }[],
  now: number,
): Promise<number[]> {
  const all: number[] = [];
  await inChunks(entries, async (chunk) => {
    const rows = chunk.map(({ subscription, entry, noticeId = null }) => ({
      userId: subscription.userId,
      subscriptionId: subscription.id,
      placedAt: entry.placedAt,
      datedAt: entry.datedAt,
      arrivedAt: now,
      read: Number(entry.read),
      starred: Number(entry.starred ?? false),
      readAt: 0,
      starredAt: 0,
      noticeId,
      position: 0,
      author: entry.author,
      excerpt: entry.excerpt,
      ...tracesOf(entry),
    }));
    // Ids are given in the order of the rows, but need not come back in it.
    const ids = (await dialect.insert(db, "entries", rows, { ids: true })).map(({ id }) => id).sort((a, b) => a - b);
    const bodies = chunk.map(({ entry: { details, html } }, index) => ({ entryId: ids[index] ?? 0, details, html }));
    await dialect.insert(db, "bodies", bodies);
    all.push(...ids);
  });
  return all;
}

export function insertKeys({ db, dialect }: Session, keys: Schema["entryKeys"][]): Promise<void> {
  return inChunks(keys, (chunk) => dialect.insert(db, "entryKeys", chunk, { onConflict: "do nothing" }));
}

export async function unindex({ db, dialect }: Session, ids: number[]): Promise<void> {
  await inChunks(ids, (chunk) => sql`delete from search where ${dialect.oneOf(dialect.searchId, chunk)}`.execute(db));
}

/** Replaces what the index holds of these entries. */
export async function reindex(session: Session, entries: Indexed[]): Promise<void> {
  await unindex(
    session,
    entries.map(({ id }) => id),
  );
  await session.dialect.index(session.db, entries);
}

/**
 * Writes the entries of several feeds at once, which is much cheaper for the search index than one by one.
 * Gives each delivery's new ids. The caller recounts what is unread.
 */
export async function writeArrivals(session: Session, deliveries: Delivery[], now: number): Promise<number[][]> {
  const { db, dialect } = session;
  const added = deliveries.flatMap(({ subscription, arrivals }) =>
    arrivals.add.map((entry) => ({ subscription, entry })),
  );
  const ids = await insertEntries(session, added, now);
  await insertKeys(session, [
    ...added.flatMap(({ subscription, entry }, index) =>
      entry.keys.map((key) => ({ subscriptionId: subscription.id, key, entryId: ids[index] ?? 0 })),
    ),
    ...deliveries.flatMap(({ subscription, arrivals }) =>
      arrivals.aliases.map((alias) => ({ subscriptionId: subscription.id, ...alias })),
    ),
  ]);

  const edited: Indexed[] = [];
  await inChunks(
    deliveries.flatMap(({ arrivals }) => arrivals.update),
    async (chunk) => {
      for (const entry of chunk) {
        const { id, author, excerpt, details, html } = entry;
        await db
          .updateTable("entries")
          .set({ author, excerpt, ...tracesOf(entry) })
          .where("id", "=", id)
          .execute();
        const body = await db
          .updateTable("bodies")
          .set({ details, html })
          .where("entryId", "=", id)
          .returning("articleText")
          .executeTakeFirst();
        if (body)
          edited.push(indexed(id, body.articleText ? { ...entry, text: `${entry.text} ${body.articleText}` } : entry));
      }
    },
  );
  await reindex(session, edited);
  await dialect.index(
    db,
    added.map(({ entry }, index) => indexed(ids[index] ?? 0, entry)),
  );

  let start = 0;
  return deliveries.map(({ arrivals }) => {
    start += arrivals.add.length;
    return ids.slice(start - arrivals.add.length, start);
  });
}
