import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { addTo, groupBy, pluck } from "../groups.js";
import type { KnownEntry } from "../lifecycle/items.js";
import { changedSettings } from "../model/feed-settings.js";
import { inChunks, insertRows } from "./chunks.js";
import { noteChanged } from "./entry-changes.js";
import { deleteEntries, idsWhere } from "./entry-removal.js";
import { insertKeys } from "./entry-writes.js";
import { rulesOf } from "./queries.js";
import type { Session } from "./store.js";
import { markDuplicates, sharedStories } from "./stories.js";
import {
  NO_SECRETS,
  outdatePlans,
  recountUnread,
  type StoredSubscription,
  updateSubscription,
} from "./subscriptions.js";
import { changeTags, tagsOf } from "./tags.js";
import { moveTraffic } from "./traffic.js";
import { addMissingVersions, shownVersions, versionsOf } from "./versions.js";

/** One entry that both subscriptions have. */
export interface Double {
  keep: KnownEntry;
  drop: KnownEntry;
  /** In its title or text. */
  differs: boolean;
}

/** A star on either stands. Of the read marks the later one does, and a pruned entry had been read. */
async function combineMarks({ db, dialect }: Session, doubles: Double[], hidesDuplicates: boolean): Promise<void> {
  const both = doubles.flatMap(({ keep, drop }) => [keep.id, drop.id]);
  const rows = await db
    .selectFrom("entries")
    .select(["id", "read", "readAt", "starred", "starredAt", "position", "positionAt", "duplicate"])
    .where(dialect.oneOf("id", both))
    .execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  // Most doubles end with the same marks, and share a statement.
  const changed = new Map<string, number[]>();
  for (const { keep, drop } of doubles) {
    const one = byId.get(keep.id);
    if (!one) continue;
    const other = byId.get(drop.id) ?? { ...one, read: 1, readAt: 0, duplicate: 0 };
    // A rule has marked a duplicate read only because the other one is there.
    const [first, second] = [one, other].filter(
      ({ duplicate, readAt }) => !(hidesDuplicates && duplicate && readAt === 0),
    );
    const [a, b] = [first ?? one, second ?? first ?? other];
    const { read, readAt } = b.readAt > a.readAt || (b.readAt === a.readAt && b.read) ? b : a;
    const most = (column: "starred" | "starredAt") => Math.max(one[column], other[column]);
    const { position, positionAt } =
      (other.positionAt - one.positionAt || other.position - one.position) > 0 ? other : one;
    const marks = { read, readAt, starred: most("starred"), starredAt: most("starredAt"), position, positionAt };
    if (!isDeepStrictEqual({ ...one, ...marks }, one)) addTo(changed, JSON.stringify(marks), keep.id);
  }
  for (const [text, ids] of changed)
    await db.updateTable("entries").set(JSON.parse(text)).where(dialect.oneOf("id", ids)).execute();
}

/** A tag on either stands. */
async function combineTags(session: Session, userId: number, kept: Map<number, number>): Promise<void> {
  const tags = [...(await tagsOf(session, [...kept.keys()])).values()].flat();
  const moved = tags.map((tag) => ({ ...tag, entryId: kept.get(tag.entryId) ?? 0 }));
  const removed = session.db.deleteFrom("entryTags").where("present", "=", 0);
  await removed.where(session.dialect.oneOf("entryId", pluck(moved, "entryId"))).execute();
  await changeTags(session, userId, moved, Infinity);
}

/** The text that loses stays as a version, and so do its own versions. */
async function combineVersions(session: Session, doubles: Double[]): Promise<void> {
  const ids = doubles.map(({ drop }) => drop.id);
  const dropped = groupBy(await versionsOf(session, ids), ({ entryId }) => entryId);
  for (const { keep, drop, differs } of doubles) {
    const former = dropped.get(drop.id)?.filter(({ html }) => html !== null) ?? [];
    const shown = differs ? await shownVersions(session, [drop.id]) : [];
    await addMissingVersions(session, keep.id, [...former, ...shown]);
  }
}

/** The older subscription's settings stand, where it has them. Entries become public only if both allowed that. */
async function combineSettings(session: Session, into: StoredSubscription, from: StoredSubscription) {
  const [older, newer] = into.id < from.id ? [into, from] : [from, into];
  const interval = older.interval ?? newer.interval;
  await session.db.updateTable("subscriptions").set({ interval }).where("id", "=", into.id).execute();
  const shareable = into.settings.shareable && from.settings.shareable;
  await updateSubscription(session, into.id, {
    customTitle: older.customTitle ?? newer.customTitle,
    folder: older.folder ?? newer.folder,
    credentials: from.credentials,
    siteHeaders: from.siteHeaders,
    settings: { ...newer.settings, ...changedSettings(older.settings), shareable },
  });
}

/** Gives `into` all that `from` has. The ids of `from` and of its doubled entries stay as aliases. */
export async function mergeSubscriptions(
  session: Session,
  into: StoredSubscription,
  from: StoredSubscription,
  doubles: Double[],
) {
  const { db, dialect } = session;
  const both = [into.id, from.id];
  const kept = new Map(doubles.map(({ keep, drop }) => [drop.id, keep.id]));
  const stories = [...(await sharedStories(session, into.id)), ...(await sharedStories(session, from.id))];
  const rules = await rulesOf(session, [into.userId]);
  const hidesDuplicates = rules.some(({ query, action }) => action === "read" && /is:\W?duplicate/i.test(query));
  await inChunks(doubles, (chunk) => combineMarks(session, chunk, hidesDuplicates));
  await inChunks(doubles, (chunk) => combineVersions(session, chunk));
  await combineTags(session, into.userId, kept);
  const dropped = [...kept.keys()];
  await deleteEntries(session, dropped);
  await db.deleteFrom("tombstones").where(dialect.oneOf("id", dropped)).execute();

  const older = await db.deleteFrom("entryAliases").where(dialect.oneOf("entryId", dropped)).returningAll().execute();
  const aliases = [...older, ...dropped.map((id) => ({ id, entryId: id }))];
  const repoint = <Row extends { entryId: number }>(row: Row) => ({
    ...row,
    entryId: kept.get(row.entryId) ?? row.entryId,
  });
  await insertRows(session, "entryAliases", aliases.map(repoint));
  const keys = await db.deleteFrom("entryKeys").where(dialect.oneOf("subscriptionId", both)).returningAll().execute();
  const movedKeys = keys.map((key) => ({ ...repoint(key), subscriptionId: into.id }));
  await insertKeys(session, movedKeys);

  await inChunks(await idsWhere(session, sql`"subscriptionId" = ${from.id}`), (chunk) =>
    db.updateTable("entries").set({ subscriptionId: into.id }).where(dialect.oneOf("id", chunk)).execute(),
  );
  for (const table of ["tombstones", "history"] as const) {
    if (table === "history" && from.role !== "feed") continue;
    await db.updateTable(table).set({ subscriptionId: into.id }).where("subscriptionId", "=", from.id).execute();
  }
  await db.deleteFrom("notices").where("subscriptionId", "=", from.id).execute();
  await moveTraffic(session, into.userId, from.id, into.id);
  await db.updateTable("subscriptions").set({ mergedInto: into.id }).where("mergedInto", "=", from.id).execute();
  await updateSubscription(session, from.id, { role: "merged", mergedInto: into.id, ...NO_SECRETS });
  // A removed subscription has only its starred and tagged entries to give.
  if (from.role === "feed") await combineSettings(session, into, from);
  const changed = doubles.flatMap(({ keep }) => (keep.pruned ? [] : keep.id));
  await noteChanged(session, changed);
  await markDuplicates(session, stories);
  await outdatePlans(session, both);
  await recountUnread(session, both);
}
