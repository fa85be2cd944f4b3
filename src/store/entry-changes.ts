import { inChunks } from "./chunks.js";
import type { Session } from "./store.js";

/** Notes that these entries have changed, so that the user's other devices fetch them again. */
export function noteChanged({ db, dialect }: Session, entryIds: number[]): Promise<void> {
  return inChunks(entryIds, async (ids) => {
    await db.deleteFrom("entryChanges").where(dialect.oneOf("entryId", ids)).execute();
    const changed = db.selectFrom("entries").select(["userId", "id"]).where(dialect.oneOf("id", ids));
    await db.insertInto("entryChanges").columns(["userId", "entryId"]).expression(changed).execute();
  });
}

/** The user's changes after the one with the id `after`, oldest first. An entry has only its latest. */
export function changesAfter({ db }: Session, userId: number, after: number, limit: number) {
  const changes = db.selectFrom("entryChanges").select(["id", "entryId"]).where("userId", "=", userId);
  return changes.where("id", ">", after).orderBy("id").limit(limit).execute();
}

export async function latestChangeId({ db }: Session, userId: number): Promise<number> {
  const changes = db.selectFrom("entryChanges").select("id").where("userId", "=", userId);
  return (await changes.orderBy("id", "desc").limit(1).executeTakeFirst())?.id ?? 0;
}
