import type { Session } from "./store.js";

/** By name or id; without either, the first user. */
export function findUser({ db }: Session, user?: string | number) {
  const users = db.selectFrom("users").select(["id", "name", "allowPrivate"]).orderBy("id").limit(1);
  if (user === undefined) return users.executeTakeFirst();
  return (typeof user === "number" ? users.where("id", "=", user) : users.where("name", "=", user)).executeTakeFirst();
}

export async function userIds({ db }: Session): Promise<number[]> {
  return (await db.selectFrom("users").select("id").execute()).map(({ id }) => id);
}
