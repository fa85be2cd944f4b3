// Saved searches and rules.
import type { Insertable } from "kysely";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

type Values = Omit<Insertable<Schema["queries"]>, "id" | "userId">;

const COLUMNS = ["id", "name", "query", "action", "tag", "send"] as const;

export const queriesOf = ({ db }: Session, userId: number) =>
  db.selectFrom("queries").select(COLUMNS).where("userId", "=", userId).orderBy("id").execute();

export const insertQuery = ({ db }: Session, userId: number, values: Values) =>
  db
    .insertInto("queries")
    .values({ userId, ...values })
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

export const updateQuery = ({ db }: Session, id: number, values: Partial<Values>) =>
  db.updateTable("queries").set(values).where("id", "=", id).returning(COLUMNS).executeTakeFirstOrThrow();

export async function deleteQuery({ db }: Session, id: number): Promise<void> {
  await db.deleteFrom("queries").where("id", "=", id).execute();
}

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
