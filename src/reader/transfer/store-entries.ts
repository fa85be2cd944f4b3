// Stores the entries of an import, each once, with the marks of both sides.

import { setImmediate } from "node:timers/promises";
import { pluck } from "../../groups.js";
import { NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import { beginChange } from "../../lifecycle/change.js";
import { previewOf } from "../../lifecycle/items.js";
import { hasSameText, isTeaser } from "../../lifecycle/text.js";
import { inChunks, insertRows } from "../../store/chunks.js";
import { noteChanged } from "../../store/entry-changes.js";
import { searchableRows } from "../../store/entry-reads.js";
import { buryEntries } from "../../store/entry-removal.js";
import { type Delivery, insertKeys, reindex, unindex, writeArrivals } from "../../store/entry-writes.js";
import { type Marks, mergeMarks, restoreArticle } from "../../store/import-writes.js";
import { allKnown } from "../../store/known.js";
import type { Spooled } from "../../store/spool.js";
import type { Session } from "../../store/store.js";
import * as stored from "../../store/subscriptions.js";
import { changeTags } from "../../store/tags.js";
import { addMissingVersions, shownVersions } from "../../store/versions.js";
import type { Context } from "../context.js";
import { recognise } from "./match-entries.js";
import type { Body, Head, Intake, SourceFeed } from "./staging.js";
import type { TransferOptions } from "./types.js";

/** `id` is 0 until the entry is stored. */
type Row = Spooled<Head, Body> & { id: number; source: SourceFeed; subscription: stored.StoredSubscription };

const keysOf = ({ keys, marker }: Head) => (marker ? [...keys, marker] : keys);

function detailsOfMarks({ readAt = 0, starredAt = 0, position = 0, positionAt = 0 }: Body) {
  return { readAt, starredAt, position, positionAt };
}

function deliveryOf({ subscription, head, body, read, starred }: Row, { noticeIds }: Intake): Delivery {
  const { html, details, placedAt, datedAt, arrivedAt } = body;
  const { picture, ...derived } = previewOf(html, details, head.url);
  const { author = derived.author, excerpt = derived.excerpt } = body;
  // An entry that shows a notice outlives it, and is still no ordinary entry: its notice's id is then 0.
  const noticeId = body.noticeId == null ? null : (noticeIds.get(body.noticeId) ?? 0);
  const edited = body.versions?.length ? (body.edited ?? null) : null;
  const restored = { noticeId, edited, ...detailsOfMarks(body), ...(arrivedAt !== undefined && { arrivedAt }) };
  const content = { html, details, author, excerpt, picture };
  const entry = { placedAt, datedAt, read, starred, restored, ...content, ...head, keys: keysOf(head) };
  return { subscription, arrivals: { ...NO_ARRIVALS, kind: "import", add: [entry] } };
}

function marksOf({ id, read, starred, body }: Row): Marks {
  return { id, read: Number(read), starred: Number(starred), ...detailsOfMarks(body) };
}

/** By its number, today's subscription of each of these feeds. Its entries are matched anew if anyone else has changed that. */
async function catchUp(session: Session, { spool, reworded }: Intake, feeds: SourceFeed[]) {
  const ids = feeds.flatMap(({ subscriptionId }) => subscriptionId ?? []);
  const byId = new Map((await stored.subscriptionsById(session, ids)).map((found) => [found.id, found]));
  const current = new Map<number, Pick<Row, "source" | "subscription">>();
  for (const source of feeds) {
    let subscription = byId.get(source.subscriptionId ?? 0);
    if (subscription?.mergedInto) [subscription] = await stored.subscriptionsById(session, [subscription.mergedInto]);
    if (!subscription) continue;
    current.set(source.number, { source, subscription });
    const { id, revision } = subscription;
    if (source.subscriptionId === id && source.revision === revision) continue;
    const known = await allKnown(session, id);
    if (known.length > 0 || source.revision !== undefined) {
      const heads = spool.heads(source.number);
      const matches = recognise(heads, known);
      for (const head of heads) {
        const match = matches.get(head);
        spool.setStored(head.row, match?.id ?? null);
        if (match && (match.bodyHash !== head.bodyHash || match.title !== head.title)) reworded.add(head.row);
      }
    }
    Object.assign(source, { subscriptionId: id, revision });
    await setImmediate();
  }
  return current;
}

/** Gives the entries that had no article yet. */
async function restoreArticles(session: Session, rows: Row[]): Promise<number[]> {
  const longer: number[] = [];
  for (const { id, body } of rows) {
    if (body.article != null && (await restoreArticle(session, id, body.article, body.articleText ?? null)))
      longer.push(id);
  }
  await inChunks(longer, async (chunk) => reindex(session, await searchableRows(session, chunk)));
  return longer;
}

/** What only a full export has. */
async function restoreRest(session: Session, added: Row[]): Promise<void> {
  const versions = added.flatMap(({ id, body }) => body.versions?.map((one) => ({ entryId: id, ...one })) ?? []);
  await insertRows(session, "versions", versions);
  await restoreArticles(session, added);
  const ofNotices = added.filter(({ subscription }) => subscription.role === "notices");
  await unindex(session, pluck(ofNotices, "id"));
  // A tombstone's id comes from the entries' sequence, so a restored one is an entry first.
  const pruned = added.filter(({ body }) => body.pruned);
  await buryEntries(session, pluck(pruned, "id"));
}

/** Where the source words a stored entry differently, the stored one stands, and the source's becomes a version. */
async function keepOtherWordings(session: Session, known: Row[]): Promise<void> {
  const ids = pluck(known, "id");
  const shown = new Map((await shownVersions(session, ids)).map((version) => [version.entryId, version]));
  for (const { id, head, body } of known) {
    const [stored, given] = [shown.get(id), { html: body.html, seenAt: body.arrivedAt ?? body.placedAt, ...head }];
    if (!stored || body.pruned) continue;
    const addsNothing = !given.html || hasSameText(given, stored) || isTeaser(stored, given);
    const former = body.versions?.filter(({ html }) => html !== null) ?? [];
    const isNothingNew = addsNothing && (head.title === stored.title || !body.arrivedAt);
    await addMissingVersions(session, id, isNothingNew ? former : [...former, given]);
  }
}

/** Has polls that are under way plan again, and the next one read a whole document and match it against everything. */
async function noteImport(session: Session, subscriptions: stored.StoredSubscription[]): Promise<void> {
  const noted: number[] = [];
  for (const subscription of subscriptions) {
    const { next } = beginChange(subscription);
    const { imported, http } = next.pollState;
    if (imported && !http.cache) noted.push(subscription.id);
    else
      await stored.saveFeedState(session, subscription, {
        ...next,
        pollState: { ...next.pollState, imported: imported ?? {}, http: { ...http, cache: undefined } },
      });
  }
  await stored.outdatePlans(session, noted);
}

/**
 * One transaction. Gives the ids of entries that took a mark or a tag. Gives nothing, with nothing written, if a
 * subscription has changed since its entries were matched.
 */
async function writeBatch({ store, userId, now }: Context, intake: Intake, fresh: Row[], known: Row[]) {
  const all = [...fresh, ...known];
  const deliveries: Delivery[] = [];
  await inChunks(fresh, async (chunk) => deliveries.push(...chunk.map((row) => deliveryOf(row, intake))));
  const revisions = new Map(all.map(({ subscription: { id, revision } }) => [id, revision]));

  return store.write([userId], async (session) => {
    const found = await stored.subscriptionsById(session, [...revisions.keys()]);
    if (found.filter(({ id, revision }) => revisions.get(id) === revision).length < revisions.size) return undefined;
    const ids = (await writeArrivals(session, deliveries, now())).flat();
    for (const [index, row] of fresh.entries()) row.id = ids[index] ?? 0;
    const aliases = known.flatMap(({ id: entryId, head, subscription }) =>
      keysOf(head).map((key) => ({ subscriptionId: subscription.id, key, entryId })),
    );
    await insertKeys(session, aliases);
    const marked = await mergeMarks(session, known.map(marksOf));
    const tags = all.flatMap(({ id, body }) => body.tags?.map((tag) => ({ entryId: id, ...tag })) ?? []);
    for (const id of await changeTags(session, userId, tags, now())) marked.add(id);
    const differing = known.filter(({ row, body }) => intake.reworded.has(row) || body.versions?.length);
    await inChunks(differing, (chunk) => keepOtherWordings(session, chunk));
    await noteChanged(session, await restoreArticles(session, known));
    await restoreRest(session, fresh);
    await noteImport(session, [...new Map(fresh.map(({ subscription }) => [subscription.id, subscription])).values()]);
    const changed = [...fresh, ...known.filter(({ id }) => marked.has(id))];
    await stored.recountUnread(session, pluck(pluck(changed, "subscription"), "id"));
    return marked;
  });
}

const isKept = ({ subscription, source, starred, head }: Row) =>
  subscription.role !== "removed" || starred || head.tagged || source.record?.role === "removed";

const isCounted = ({ body, subscription }: Row) => !body.pruned && subscription.role !== "notices";

/** Stores the source's entries oldest first across all feeds, so that ids rise with time as they do from polls. */
export async function placeEntries(context: Context, intake: Intake, feeds: SourceFeed[], options: TransferOptions) {
  const { spool, skipped } = intake;
  const counts = { added: 0, unread: 0, starred: 0, existing: 0, marked: 0, skipped: 0 };
  const byNumber = new Map(feeds.map((feed) => [feed.number, feed]));

  async function place(batch: Spooled<Head, Body>[]): Promise<void> {
    const sources = new Set(batch.flatMap(({ feed }) => byNumber.get(feed) ?? []));
    const current = await catchUp(context.store, intake, [...sources]);
    const rows = batch
      .flatMap((row) => {
        const route = current.get(row.feed);
        return route ? { id: spool.stored(row.row) ?? 0, ...route, ...row } : [];
      })
      .filter(isKept);
    const [fresh, known] = [rows.filter(({ id }) => !id), rows.filter(({ id }) => id)];
    const marked = await writeBatch(context, intake, fresh, known);
    if (!marked) return place(batch);

    for (const { row, id, source, subscription } of fresh) {
      spool.setStored(row, id);
      source.revision = subscription.revision + 1;
    }
    const [added, existing] = [fresh.filter(isCounted), known.filter(isCounted)];
    counts.added += added.length;
    counts.unread += added.filter(({ read }) => !read).length;
    counts.starred += added.filter(({ starred }) => starred).length;
    counts.existing += existing.length;
    counts.marked += existing.filter(({ id }) => marked.has(id)).length;
    counts.skipped += batch.length - rows.length;
  }

  const total = spool.count();
  let done = 0;
  for (const batch of spool.batches()) {
    await place(batch);
    done += batch.length;
    options.onProgress?.(done, total);
  }
  if (counts.skipped > 0)
    skipped.push({
      reason: `Entries without a star or tag, of feeds that you are not subscribed to: ${counts.skipped}.`,
    });
  return counts;
}
