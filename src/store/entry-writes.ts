import { sql } from "kysely";
import { pluck } from "../groups.js";
import type { Arrivals, NewEntry } from "../lifecycle/arrivals.js";
import type { Edit } from "../lifecycle/edits.js";
import { fingerprintOf } from "../lifecycle/items.js";
import { inChunks, insertRows } from "./chunks.js";
import { noteChanged } from "./entry-changes.js";
import type { Schema } from "./schema.js";
import type { Searchable, Session } from "./store.js";
import { markDuplicates, storiesOf, storyOf } from "./stories.js";
import { addVersions, keepShownVersion } from "./versions.js";

export interface Delivery {
  subscription: { id: number; userId: number };
  arrivals: Arrivals;
}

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
      picture: entry.picture,
      story: storyOf(subscription.userId, entry),
      ...fingerprintOf(entry),
      ...entry.restored,
    }));
    // Ids are given in the order of the rows, but need not come back in it.
    const ids = (await dialect.insert(db, "entries", rows, { ids: true })).map(({ id }) => id).sort((a, b) => a - b);
    const bodies = chunk.map(({ entry: { details, html } }, index) => ({ entryId: ids[index] ?? 0, details, html }));
    await dialect.insert(db, "bodies", bodies);
    await markDuplicates({ db, dialect }, rows, ids[0]);
    all.push(...ids);
  });
  return all;
}

export const insertKeys = (session: Session, keys: Schema["entryKeys"][]) =>
  insertRows(session, "entryKeys", keys, "do nothing");

export async function unindex({ db, dialect }: Session, ids: number[]): Promise<void> {
  await inChunks(ids, (chunk) => sql`delete from search where ${dialect.oneOf(dialect.searchId, chunk)}`.execute(db));
}

/** Replaces what the index holds of these entries. */
export async function reindex(session: Session, entries: Searchable[]): Promise<void> {
  await unindex(session, pluck(entries, "id"));
  await session.dialect.index(session.db, entries);
}

async function writeEdits(session: Session, edits: Edit[], now: number): Promise<void> {
  const { db } = session;
  const reworded: Searchable[] = [];
  const rewritten = edits.filter(({ content }) => content);
  const before = await storiesOf(session, pluck(rewritten, "id"));
  const retold: { story: number | null }[] = [];
  for (const { id, hash, content, version, edited } of edits) {
    if (version && content) await keepShownVersion(session, id, version, now);
    else if (version) await addVersions(session, id, [{ ...version, seenAt: now }]);
    const former = before.find((entry) => entry.id === id);
    const story = content && former && storyOf(former.userId, content);
    if (former && story !== former.story) retold.push(former, { story: story ?? null });
    const shown = content && {
      story,
      // Nothing would clear the flag of an entry that has no story.
      duplicate: story === null ? 0 : undefined,
      author: content.author,
      excerpt: content.excerpt,
      picture: content.picture,
      ...fingerprintOf(content),
    };
    await db
      .updateTable("entries")
      .set({ hash, edited, ...shown })
      .where("id", "=", id)
      .execute();
    if (!content) continue;
    const { details, html } = content;
    const body = await db
      .updateTable("bodies")
      .set({ details, html })
      .where("entryId", "=", id)
      .returning("articleText")
      .executeTakeFirst();
    if (body) reworded.push({ ...content, ...body, id });
  }
  await reindex(session, reworded);
  await markDuplicates(session, retold);
  const versioned = edits.filter(({ version }) => version);
  await noteChanged(session, pluck(versioned, "id"));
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

  const edits = deliveries.flatMap(({ arrivals }) => arrivals.update);
  await inChunks(edits, (chunk) => writeEdits(session, chunk, now));
  const searchable = added.map(({ entry }, index) => ({ id: ids[index] ?? 0, ...entry }));
  await dialect.index(db, searchable);

  return deliveries.map(({ arrivals }) => ids.splice(0, arrivals.add.length));
}
