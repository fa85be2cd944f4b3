import { reindex } from "./entry-writes.js";
import type { Indexed, Session } from "./store.js";

// `articleText` is null until the article has been tried for, and empty where that has brought none.

/** Unread entries, placed since `since`, whose feeds want whole articles and that have not been tried. Newest first. */
export async function awaitingArticles({ db, dialect }: Session, since: number, subscriptionIds?: number[]) {
  const feeds = db
    .selectFrom("subscriptions")
    .select("id")
    .where("settings", "like", '%"fullText"%')
    .where("role", "=", "feed")
    .where("status", "!=", "paused")
    .$if(subscriptionIds !== undefined, (query) => query.where(dialect.oneOf("id", subscriptionIds ?? [])));
  return db
    .selectFrom("entries")
    .innerJoin("bodies", "bodies.entryId", "entries.id")
    .select(["id", "userId", "url"])
    .where("subscriptionId", "in", feeds)
    .where((where) => where("read", "=", where.lit(0)))
    .where("placedAt", ">=", since)
    .where("url", "like", "http%")
    .where("articleText", "is", null)
    .$narrowType<{ url: string }>()
    .orderBy("id", "desc")
    .execute();
}

/** Marks an entry as tried, or takes that back. False if it was so already: another process has it. */
export async function setTried({ db }: Session, id: number, tried: boolean): Promise<boolean> {
  const update = db
    .updateTable("bodies")
    .set({ articleText: tried ? "" : null })
    .where("entryId", "=", id)
    .where("articleText", tried ? "is" : "=", tried ? null : "");
  return (await update.executeTakeFirstOrThrow()).numUpdatedRows > 0;
}

export function articleSource({ db }: Session, userId: number, id: number) {
  return db
    .selectFrom("entries")
    .innerJoin("bodies", "bodies.entryId", "entries.id")
    .select(["id", "subscriptionId", "url", "title", "author", "html", "details", "readAt", "starredAt"])
    .where("id", "=", id)
    .where("userId", "=", userId)
    .executeTakeFirst();
}

export async function saveArticle(session: Session, entry: Indexed, { html, text }: { html: string; text: string }) {
  const update = session.db.updateTable("bodies").set({ article: html, articleText: text });
  await update.where("entryId", "=", entry.id).execute();
  await reindex(session, [entry]);
}

/** The articles that these entries have, by id. */
export async function articlesOf({ db, dialect }: Session, ids: number[]) {
  const rows = await db
    .selectFrom("bodies")
    .select(["entryId", "article as html", "articleText as text"])
    .where(dialect.oneOf("entryId", ids))
    .where("article", "is not", null)
    .execute();
  return new Map(rows.map(({ entryId, html, text }) => [entryId, { html: html ?? "", text: text ?? "" }]));
}
