import { sql } from "kysely";
import { DAY } from "../duration.js";
import type { NewJob } from "../model/job.js";
import { noteChanged } from "./entry-changes.js";
import { reindex } from "./entry-writes.js";
import { enqueue } from "./jobs.js";
import type { Session } from "./store.js";

export type Article = { html: string; text: string };

/** Older entries get their articles on request, so that turning the setting on does not crawl a whole site. */
const RECENT = 7 * DAY;

/** Asks for the articles of a feed's recent unread entries, from `firstId` on, newest first. Rules may send those that are new. */
export async function wantArticles(
  session: Session,
  { id, userId }: { id: number; userId: number },
  now: number,
  firstId = 0,
  isNew = false,
) {
  const entries = await session.db
    .selectFrom("entries")
    .select(["id", "url"])
    .where("subscriptionId", "=", id)
    .where((where) => where("read", "=", where.lit(0)))
    .where("placedAt", ">=", now - RECENT)
    .where(sql`+id`, ">=", firstId)
    .where("url", "like", "http%")
    .orderBy("placedAt", "desc")
    .orderBy("datedAt", "desc")
    .orderBy("id", "desc")
    .execute();
  const jobs = entries.map(({ id: entryId, url }): NewJob => {
    return { kind: "fetch-article", key: entryId, userId, url: url ?? "", payload: { entryId, isNew } };
  });
  await enqueue(session, jobs, now);
}

export function articleSource({ db }: Session, userId: number, id: number) {
  return db
    .selectFrom("entries")
    .innerJoin("bodies", "bodies.entryId", "entries.id")
    .select(["id", "subscriptionId", "url", "title", "author", "html", "details", "read"])
    .select(sql<number>`case when article is null then 0 else 1 end`.as("hasArticle"))
    .where("id", "=", id)
    .where("userId", "=", userId)
    .executeTakeFirst();
}

/** Stores and indexes an entry's article. False if the entry has been deleted. */
export async function keepArticle(session: Session, userId: number, id: number, { html, text }: Article) {
  const source = await articleSource(session, userId, id);
  if (!source) return false;
  await session.db.updateTable("bodies").set({ article: html, articleText: text }).where("entryId", "=", id).execute();
  await reindex(session, [{ ...source, articleText: text }]);
  await noteChanged(session, [id]);
  return true;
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
