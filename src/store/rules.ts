// What running rules reads.
import type { Session } from "./store.js";

/** In the order that they run. */
export function rulesOf({ db, dialect }: Session, userIds: number[]) {
  return db
    .selectFrom("queries")
    .select(["userId", "query", "action", "tag", "send"])
    .where(dialect.oneOf("userId", userIds))
    .where(({ or, eb }) => or((["action", "tag", "send"] as const).map((column) => eb(column, "is not", null))))
    .orderBy("id")
    .execute();
}

/** All that a rule can ask about these entries, but for their tags and feeds. */
export const entriesForRules = ({ db, dialect }: Session, ids: number[]) =>
  db
    .selectFrom("entries")
    .innerJoin("bodies", "entryId", "id")
    .select(["id", "subscriptionId", "title", "author", "url", "published", "arrivedAt", "duplicate"])
    .select(["read", "readAt", "starred", "starredAt", "html", "details", "articleText"])
    .where(dialect.oneOf("id", ids))
    .orderBy("id")
    .execute();
