import { foldUserName } from "../credentials.js";
import type { Session } from "./store.js";

/** By id, or by name in any case; without either, the first user. */
export async function findUser({ db }: Session, user?: string | number) {
  const users = db.selectFrom("users").selectAll().orderBy("id");
  if (typeof user === "string")
    return (await users.execute()).find(({ name }) => foldUserName(name) === foldUserName(user));
  if (user !== undefined && !Number.isSafeInteger(user)) return undefined;
  return (user === undefined ? users : users.where("id", "=", user)).limit(1).executeTakeFirst();
}

export async function userIds({ db }: Session): Promise<number[]> {
  return (await db.selectFrom("users").select("id").execute()).map(({ id }) => id);
}
