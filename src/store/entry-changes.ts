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
