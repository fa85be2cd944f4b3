// Which entries published stars and folders hold. It is settled at each use, so a change needs no worker to show.

import { keyOf } from "../../lifecycle/items.js";
import { isBelow } from "../../query/folders.js";
import { insertPost } from "../../store/publications.js";
import { dropStrayPosts, inheritPost, shareableOf, sharedWindow } from "../../store/shared-entries.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { mintPostId, own, type Stored, save, statusOf } from "./stored.js";

const MOST_SHARED = 100;

type Shareable = Awaited<ReturnType<typeof shareableOf>>[number];

/** All of a subscription that bears on how its entries are shown. The rest of its memory changes with every poll. */
function toSource({ id, url, credentials, title, siteUrl, permanentId, pollState }: Shareable) {
  return { id, url, credentials, title, siteUrl, permanentId, otherUrls: pollState.identity.otherUrls ?? [] };
}

export type Source = ReturnType<typeof toSource>;

/** A publication, and the entries that it shares at this moment. */
export interface Current {
  stored: Stored;
  shared: (Awaited<ReturnType<typeof sharedWindow>>[number] & { source: Source })[];
}

async function look(session: Session, stored: Stored, now: number): Promise<Current & { shown?: string }> {
  const { userId, details } = stored;
  const { source, endsAt } = details;
  if (userId === null || source.kind === "posts" || statusOf(stored, now) === "deleted")
    return { stored, shared: [], shown: details.shown };
  const sources = (await shareableOf(session, userId)).filter(
    ({ folder }) => source.kind === "stars" || isBelow(folder, source.folder),
  );
  const rows = await sharedWindow(session, stored.id, {
    userId,
    subscriptionIds: sources.map(({ id }) => id),
    stars: source.kind === "stars",
    until: endsAt,
    limit: MOST_SHARED,
  });
  const used = new Set(rows.map(({ subscriptionId }) => subscriptionId));
  const byId = new Map(sources.filter(({ id }) => used.has(id)).map((one) => [one.id, toSource(one)]));
  const shared = rows.map((row) => ({ ...row, source: byId.get(row.subscriptionId) as Source }));
  const traces = shared.map(({ permanentId, hash, bodyHash, title, source: { id, ...source } }) => [
    [permanentId, hash, bodyHash, title],
    source,
  ]);
  return { stored, shared, shown: shared.length > 0 ? keyOf(JSON.stringify(traces)) : undefined };
}

/** Writes only where the entries differ from last time: it then mints ids for the new ones, and notes the change. */
export async function upToDate(context: Context, stored: Stored): Promise<Current> {
  const { userId, name } = stored;
  const now = context.now();
  const seen = await look(context.store, stored, now);
  if (seen.shown === stored.details.shown || userId === null) return seen;
  return context.store.write([userId], async (session) => {
    const fresh = await own(session, userId, name);
    for (const { id: entryId, postId } of (await look(session, fresh, now)).shared) {
      if (postId !== null || (await inheritPost(session, fresh.id, entryId))) continue;
      const ids = { publicationId: fresh.id, permanentId: mintPostId(fresh), entryId };
      await insertPost(session, { ...ids, details: "{}", createdAt: now, changedAt: now });
    }
    await dropStrayPosts(session, fresh.id);
    const { shared, shown } = await look(session, fresh, now);
    return { shared, stored: shown === fresh.details.shown ? fresh : await save(session, fresh, { shown }, now) };
  });
}
