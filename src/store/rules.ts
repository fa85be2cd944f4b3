import type { Session } from "./store.js";

export function rulesOf({ db, dialect }: Session, userIds: number[]) {
  const queries = db
    .selectFrom("queries")
    .select(["userId", "query", "action"])
    .where(dialect.oneOf("userId", userIds));
  return queries.where("action", "is not", null).$narrowType<{ action: "read" | "starred" }>().orderBy("id").execute();
}
