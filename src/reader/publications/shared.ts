// Which entries published stars and folders hold. It is settled at each use, so a change needs no worker to show.

import { pluck } from "../../groups.js";
import { keyOf } from "../../lifecycle/items.js";
import { isBelow } from "../../query/folders.js";
import { latestChangeId } from "../../store/entry-changes.js";
import { endingPublications, insertPost, updatePost } from "../../store/publications.js";
import * as rows from "../../store/shared-entries.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { judge, rootOf, type Verdict } from "./addresses.js";
import { type Current, copiesOf, postIds } from "./copies.js";
import { fromRow, hasEnded, mintPostId, own, type Stored, save, statusOf } from "./stored.js";

const MOST_SHARED = 100;

/** The shareable subscriptions that a publication draws on. */
export async function feedsOf(session: Session, { userId, details: { source } }: Stored) {
  if (userId === null || source.kind === "posts") return [];
  const all = await rows.shareableOf(session, userId);
  return all.filter(({ folder }) => source.kind === "stars" || isBelow(folder, source.folder));
}

/** Differs whenever the entries that the user shares may. It costs the same however many entries there are. */
export async function sharingStamp(session: Session, userId: number): Promise<string> {
  return keyOf(JSON.stringify([await latestChangeId(session, userId), await rows.shareableRevisions(session, userId)]));
}

/** The rows of its entries, latest first. `version` differs whenever a row's entry is edited. */
async function rowsOf(session: Session, { id, userId, details }: Stored, subscriptionIds: number[]) {
  const stars = details.source.kind === "stars";
  if (details.frozen)
    return (await rows.frozenPosts(session, id)).flatMap((post) =>
      stars && !post.starred ? [] : { version: "", ...post },
    );
  const wanted = { userId: userId ?? 0, subscriptionIds, stars, until: details.endsAt, limit: MOST_SHARED };
  const found = await rows.sharedWindow(session, id, wanted);
  return found.map((row) => ({ version: `${row.hash} ${row.bodyHash} ${row.title}`, ...row }));
}

/** `shown` is a hash of all that readers get of the entries. */
async function look(session: Session, stored: Stored, now: number) {
  const { details } = stored;
  if (statusOf(stored, now) === "deleted" || details.source.kind === "posts")
    return { shared: [], shown: details.shown };
  const feeds = await feedsOf(session, stored);
  const found = await rowsOf(session, stored, pluck(feeds, "id"));
  const used = feeds.filter((feed) => found.some(({ subscriptionId }) => subscriptionId === feed.id));
  const verdicts = new Map<number | null, Verdict>((await judge(session, used)).map((one) => [one.feed.id, one]));
  const shared = found.flatMap(({ id, postId, permanentId, subscriptionId, arrivedAt, version }) => {
    const verdict = verdicts.get(subscriptionId);
    if (!verdict || id === null) return [];
    const { url, title } = verdict.feed;
    const mayBeWhole = (verdict.whole || verdict.why === "unchecked") && (arrivedAt ?? 0) >= verdict.wholeSince;
    const whole = mayBeWhole && verdict.whole;
    // A feed's address may be nothing but its host's.
    const root = rootOf(url) === url ? null : rootOf(url);
    const credit = title === new URL(url).host ? null : title;
    return { id, feedId: verdict.feed.id, postId, permanentId, version, whole, mayBeWhole, root, credit };
  });
  const traces = shared.map(({ id, feedId, postId, mayBeWhole, ...seen }) =>
    details.frozen ? [seen.permanentId, seen.whole] : seen,
  );
  return { shared, shown: shared.length > 0 ? keyOf(JSON.stringify(traces)) : undefined };
}

/** Mints ids for new entries, freezes the feed if it has ended, and notes any change. */
async function settle(session: Session, given: Stored, now: number): Promise<Current> {
  let stored = given;
  const { id: publicationId } = stored;
  if (!stored.details.frozen) {
    for (const { id: entryId, postId } of (await look(session, stored, now)).shared) {
      if (postId !== null || (await rows.inheritPost(session, publicationId, entryId))) continue;
      const ids = { publicationId, permanentId: mintPostId(stored), entryId };
      await insertPost(session, { ...ids, details: "{}", createdAt: now, changedAt: now });
    }
    await rows.dropStrayPosts(session, publicationId);
    if (hasEnded(stored, now)) stored = await freeze(session, stored, now);
  }
  const { shared, shown } = await look(session, stored, now);
  // What has left a finished feed never comes back.
  if (stored.details.frozen) await rows.dropOtherPosts(session, publicationId, postIds(shared));
  return { shared, stored: shown === stored.details.shown ? stored : await save(session, stored, { shown }, now) };
}

/** Stores a copy of each entry, which is all that the feed shows from now on. */
async function freeze(session: Session, stored: Stored, now: number): Promise<Stored> {
  // Where a feed's address has yet to be checked, the text is kept, and shown only if the check allows it.
  const shared = (await look(session, stored, now)).shared.map((entry) => ({ ...entry, whole: entry.mayBeWhole }));
  for (const [place, { postId, copy }] of (await copiesOf(session, { stored, shared })).entries()) {
    // `createdAt` keeps their order.
    await updatePost(session, postId, { details: JSON.stringify({ copy }), createdAt: now - place });
  }
  await rows.dropOtherPosts(session, stored.id, postIds(shared));
  return save(session, stored, { frozen: true });
}

/**
 * Freezes these users' feeds whose time is up. A feed ends by the clock, with nothing running, so this comes before
 * each change that could add to one: a poll, an edit of a subscription, an import.
 */
export async function freezeEnded(session: Session, userIds: number[], now: number): Promise<void> {
  for (const row of await endingPublications(session, userIds)) await freezeIfEnded(session, fromRow(row), now);
}

export const freezeIfEnded = async (session: Session, stored: Stored, now: number): Promise<Stored> =>
  needsFreezing(stored, now) ? (await settle(session, stored, now)).stored : stored;

function needsFreezing(stored: Stored, now: number): boolean {
  const { source, frozen } = stored.details;
  return source.kind !== "posts" && !frozen && hasEnded(stored, now) && statusOf(stored, now) !== "deleted";
}

/** Writes only where the entries differ from last time. */
export async function currentOf(context: Context, stored: Stored): Promise<Current> {
  const { store, now } = context;
  const { userId } = stored;
  if (userId === null) return { stored, shared: [] };
  const { shared, shown } = await look(store, stored, now());
  if (shown === stored.details.shown && !needsFreezing(stored, now())) return { stored, shared };
  return store.write([userId], async (session) =>
    settle(session, await own({ ...context, userId }, stored.name, session), now()),
  );
}
