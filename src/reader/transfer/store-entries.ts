// Stores the entries of an import, each once, with the marks of both sides.

import { setImmediate } from "node:timers/promises";
import { pluck } from "../../groups.js";
import { type NewEntry, NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import { beginChange } from "../../lifecycle/change.js";
import { deriveText } from "../../lifecycle/items.js";
import { hasSameText, isTeaser } from "../../lifecycle/text.js";
import { inChunks } from "../../store/chunks.js";
import { buryEntries } from "../../store/entry-removal.js";
import { type Delivery, insertKeys, reindex, unindex, writeArrivals } from "../../store/entry-writes.js";
import { entryRows } from "../../store/export-reads.js";
import { type Marks, mergeMarks, restoreArrivals, restoreArticle } from "../../store/import-writes.js";
import { allKnown } from "../../store/known.js";
import { toIndexed } from "../../store/search-text.js";
import type { Spooled } from "../../store/spool.js";
import type { Session } from "../../store/store.js";
import * as stored from "../../store/subscriptions.js";
import { changeTags } from "../../store/tags.js";
import { addMissingVersions, restoreVersions, shownVersions } from "../../store/versions.js";
import type { Context } from "../context.js";
import { recognise } from "./match-entries.js";
import type { Body, Head, Intake } from "./staging.js";
import type { Target } from "./store-feeds.js";
import type { Imported, TransferOptions } from "./types.js";

interface Run {
  context: Context;
  intake: Intake;
  /** By the number of the source's feed. */
  targets: Map<number, Target>;
  notices: Map<number, number>;
  counts: Imported["entries"];
}

type Row = Spooled<Head, Body>;
type Routed = Row & { subscription: stored.StoredSubscription };
type Stored = Routed & { id: number };

const keysOf = ({ keys, marker }: Head) => (marker ? [...keys, marker] : keys);

function toEntry({ head, body, read, starred }: Row): NewEntry {
  const { html, details, placedAt, datedAt } = body;
  const { author, excerpt, picture, text } = { ...deriveText(html, details, head.url), ...body };
  const content = { html, details, author, excerpt, picture, text };
  return { ...head, ...content, keys: keysOf(head), placedAt, datedAt, read, starred };
}

function marksOf({ id, read, starred, body }: Stored): Marks {
  const { readAt = 0, starredAt = 0, position = 0, positionAt = 0 } = body;
  return { id, read: Number(read), readAt, starred: Number(starred), starredAt, position, positionAt };
}

/** Today's subscription of each of these feeds, with its entries matched anew if anyone else has changed it. */
async function catchUp({ context: { store }, intake: { spool }, targets }: Run, feeds: number[]) {
  const ids = feeds.flatMap((feed) => targets.get(feed)?.id ?? []);
  const byId = new Map((await stored.subscriptionsById(store, ids)).map((found) => [found.id, found]));
  const current = new Map<number, stored.StoredSubscription>();
  for (const feed of feeds) {
    const target = targets.get(feed);
    let subscription = target && byId.get(target.id);
    if (subscription?.mergedInto) [subscription] = await stored.subscriptionsById(store, [subscription.mergedInto]);
    if (!target || !subscription) continue;
    current.set(feed, subscription);
    const { id, revision } = subscription;
    if (target.id === id && target.revision === revision) continue;
    const known = await allKnown(store, id);
    if (known.length > 0 || target.revision !== undefined) {
      const heads = spool.heads(feed);
      const matches = recognise(heads, known);
      for (const head of heads) spool.setStored(head.row, matches.get(head)?.id ?? null);
    }
    Object.assign(target, { id, revision });
    await setImmediate();
  }
  return current;
}

/** What only a full export has. */
async function restoreRest(session: Session, added: Stored[], all: Stored[], notices: Run["notices"]): Promise<void> {
  // An entry that shows a notice outlives it, and is still no ordinary entry: its notice's id is then 0.
  const arrivals = added.flatMap(({ id, body: { arrivedAt: at, noticeId } }) =>
    at === undefined ? [] : { id, at, notice: noticeId == null ? null : (notices.get(noticeId) ?? 0) },
  );
  await restoreArrivals(session, arrivals);
  for (const { id, body } of added)
    if (body.versions?.length) await restoreVersions(session, id, body.versions, body.edited);
  const longer: number[] = [];
  for (const { id, body } of all) {
    if (body.article != null && (await restoreArticle(session, id, body.article, body.articleText ?? null)))
      longer.push(id);
  }
  await inChunks(longer, async (chunk) => reindex(session, (await entryRows(session, chunk)).map(toIndexed)));
  const ofNotices = added.filter(({ subscription }) => subscription.role === "notices");
  await unindex(session, pluck(ofNotices, "id"));
  // A tombstone's id comes from the entries' sequence, so a restored one is an entry first.
  const pruned = added.filter(({ body }) => body.pruned);
  await buryEntries(session, pluck(pruned, "id"));
}

/** Where the source words a stored entry differently, the stored one stands, and the source's becomes a version. */
async function keepOtherWordings(session: Session, known: Stored[]): Promise<void> {
  const ids = pluck(known, "id");
  const shown = new Map((await shownVersions(session, ids)).map((version) => [version.entryId, version]));
  for (const { id, head, body } of known) {
    const [stored, given] = [shown.get(id), { ...head, html: body.html, seenAt: body.arrivedAt ?? body.placedAt }];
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

/** One transaction. False, with nothing written, if a subscription has changed since its entries were matched. */
async function writeBatch(run: Run, rows: Routed[]): Promise<boolean> {
  const { context, intake, counts } = run;
  const matched = rows.map((row) => ({ ...row, id: intake.spool.stored(row.row) ?? 0 }));
  const [fresh, known] = [matched.filter(({ id }) => !id), matched.filter(({ id }) => id)];
  const deliveries: Delivery[] = [];
  await inChunks(fresh, async (chunk) => {
    for (const row of chunk)
      deliveries.push({
        subscription: row.subscription,
        arrivals: { ...NO_ARRIVALS, kind: "import", add: [toEntry(row)] },
      });
  });
  const revisions = new Map(rows.map(({ subscription: { id, revision } }) => [id, revision]));
  const grown = new Map(fresh.map(({ subscription }) => [subscription.id, subscription]));

  const written = await context.store.write([context.userId], async (session) => {
    const found = await stored.subscriptionsById(session, [...revisions.keys()]);
    if (found.filter(({ id, revision }) => revisions.get(id) === revision).length < revisions.size) return undefined;
    const ids = (await writeArrivals(session, deliveries, context.now())).flat();
    const added = fresh.map((row, index) => ({ ...row, id: ids[index] ?? 0 }));
    const aliases = known.flatMap(({ id: entryId, head, subscription }) =>
      keysOf(head).map((key) => ({ subscriptionId: subscription.id, key, entryId })),
    );
    await insertKeys(session, aliases);
    const timed = added.filter(({ body }) => body.readAt || body.starredAt || body.position);
    const marked = await mergeMarks(session, [...known, ...timed].map(marksOf));
    const tags = [...added, ...known].flatMap(
      ({ id, body }) => body.tags?.map((tag) => ({ ...tag, entryId: id })) ?? [],
    );
    for (const id of await changeTags(session, context.userId, tags, context.now())) marked.add(id);
    await inChunks(known, (chunk) => keepOtherWordings(session, chunk));
    await restoreRest(session, added, [...added, ...known], run.notices);
    await noteImport(session, [...grown.values()]);
    const changed = [...added, ...known.filter(({ id }) => marked.has(id))];
    const changedFeeds = changed.map(({ subscription }) => subscription.id);
    await stored.recountUnread(session, changedFeeds);
    return { added, marked };
  });
  if (!written) return false;

  for (const feed of new Set(fresh.map((row) => row.feed))) {
    const target = run.targets.get(feed);
    if (target?.revision !== undefined) target.revision += 1;
  }
  for (const { row, id, read, starred, body, subscription } of written.added) {
    intake.spool.setStored(row, id);
    if (body.pruned || subscription.role === "notices") continue;
    counts.added += 1;
    counts.unread += Number(!read);
    counts.starred += Number(starred);
  }
  for (const { id, body, subscription } of known) {
    if (body.pruned || subscription.role === "notices") continue;
    counts.existing += 1;
    counts.marked += Number(written.marked.has(id));
  }
  return true;
}

/** Stores the source's entries oldest first across all feeds, so that ids rise with time as they do from polls. */
export async function placeEntries(run: Run, { onProgress }: TransferOptions): Promise<void> {
  const { intake, targets, counts } = run;
  const total = intake.spool.count();
  let done = 0;
  for (const batch of intake.spool.batches()) {
    let rows: Routed[];
    do {
      const current = await catchUp(run, [...new Set(pluck(batch, "feed"))]);
      rows = batch.flatMap((row) => {
        const subscription = current.get(row.feed);
        const isKept =
          subscription?.role !== "removed" ||
          row.starred ||
          row.head.tagged ||
          targets.get(row.feed)?.feed.record?.role === "removed";
        return subscription && isKept ? { ...row, subscription } : [];
      });
    } while (!(await writeBatch(run, rows)));
    counts.skipped += batch.length - rows.length;
    done += batch.length;
    onProgress?.(done, total);
  }
  if (counts.skipped > 0) {
    intake.skipped.push({
      reason: `Entries without a star or tag, of feeds that you are not subscribed to: ${counts.skipped}.`,
    });
  }
}
