import type { Session } from "./store.js";

/** Oldest first. Nothing for an entry that has had only one text. */
export const versionsOf = ({ db, dialect }: Session, entryIds: number[]) =>
  db.selectFrom("versions").selectAll().where(dialect.oneOf("entryId", entryIds)).orderBy("id").execute();
