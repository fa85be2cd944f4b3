// Entries in published stars and folders. Their rows in `posts` hold only the id that the public sees.

import { sql } from "kysely";
import { selectEntries } from "./entry-filter.js";
import type { Session } from "./store.js";
import { subscriptionsOf } from "./subscriptions.js";

export const shareableOf = async (session: Session, userId: number) =>
  (await subscriptionsOf(session, userId)).filter(({ settings }) => settings.shareable);

/** A rule stars an entry as it arrives, but notes no time. */
const STARRED_AT = sql<number>`coalesce(nullif("starredAt", 0), "arrivedAt")`;

interface Wanted {
  userId: number;
  subscriptionIds: number[];
  stars: boolean;
  /** Leaves out what arrived, or was starred, later. */
  until?: number;
  limit: number;
}

/** The entries that a publication shows, latest first, each with its post if it has one yet. */
export async function sharedWindow(session: Session, publicationId: number, { stars, until, limit, ...whose }: Wanted) {
  let { query } = selectEntries(session, { ...whose, starred: stars || undefined });
  if (until !== undefined) query = query.where(stars ? STARRED_AT : "arrivedAt", "<=", until);
  for (const column of stars ? ([STARRED_AT, "id"] as const) : (["placedAt", "datedAt", "id"] as const)) {
    query = query.orderBy(column, "desc");
  }
  const ids = (await query.select("id").limit(limit).execute()).map(({ id }) => id);
  const rows = await session.db
    .selectFrom("entries")
    .leftJoin("posts", (join) => join.onRef("posts.entryId", "=", "entries.id").on("publicationId", "=", publicationId))
    .select(["entries.id", "subscriptionId", "hash", "bodyHash", "title", "posts.id as postId", "permanentId"])
    .where(session.dialect.oneOf("entries.id", ids))
    .execute();
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** Gives an entry the post of one that was merged into it. False where there is none. */
export async function inheritPost({ db }: Session, publicationId: number, entryId: number): Promise<boolean> {
  const former = await db
    .selectFrom("posts")
    .innerJoin("entryAliases", "entryAliases.id", "posts.entryId")
    .select("posts.id")
    .where("publicationId", "=", publicationId)
    .where("entryAliases.entryId", "=", entryId)
    .executeTakeFirst();
  if (former) await db.updateTable("posts").set({ entryId }).where("id", "=", former.id).execute();
  return former !== undefined;
}

/** Drops the ids of entries that were pruned or removed. */
export async function dropStrayPosts({ db }: Session, publicationId: number): Promise<void> {
  await db
    .deleteFrom("posts")
    .where("publicationId", "=", publicationId)
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("entries").select("entries.id").whereRef("entries.id", "=", "posts.entryId"))),
    )
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(selectFrom("entryAliases").select("entryAliases.id").whereRef("entryAliases.id", "=", "posts.entryId")),
      ),
    )
    .execute();
}
