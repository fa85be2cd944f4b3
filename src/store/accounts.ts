// Users, their tokens, and their accounts at an OpenID provider.
import type { Generated, Insertable, Selectable, Updateable } from "kysely";
import { deleteUserEntries } from "./entry-removal.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export type UserRow = Selectable<Schema["users"]>;
export type TokenKind = Schema["tokens"]["kind"];

export function allUsers({ db }: Session): Promise<UserRow[]> {
  return db.selectFrom("users").selectAll().orderBy("id").execute();
}

export function insertUser({ db }: Session, user: Insertable<Schema["users"]>): Promise<UserRow> {
  return db.insertInto("users").values(user).returningAll().executeTakeFirstOrThrow();
}

export async function updateUser({ db }: Session, id: number, changes: Updateable<Schema["users"]>): Promise<void> {
  await db.updateTable("users").set(changes).where("id", "=", id).execute();
}

/** Of a published feed only the name and id stay, so that it answers 410 and is never taken over. */
export async function deleteUser(session: Session, id: number): Promise<void> {
  const { db } = session;
  const published = db.selectFrom("publications").select("id").where("userId", "=", id);
  await db.deleteFrom("posts").where("publicationId", "in", published).execute();
  await db.updateTable("publications").set({ details: "{}" }).where("userId", "=", id).execute();
  await deleteUserEntries(session, id);
  await db.deleteFrom("users").where("id", "=", id).execute();
}

export async function insertToken({ db }: Session, token: Insertable<Schema["tokens"]>): Promise<number> {
  await db.deleteFrom("tokens").where("expiresAt", "<=", token.createdAt).execute();
  return (await db.insertInto("tokens").values(token).returning("id").executeTakeFirstOrThrow()).id;
}

/** The token with this hash, and its user. */
export function findToken({ db }: Session, column: "hash" | "feverHash", hash: string) {
  return db
    .selectFrom("tokens")
    .innerJoin("users", "users.id", "tokens.userId")
    .selectAll("users")
    .select(["tokens.id as tokenId", "kind", "usedAt", "expiresAt"])
    .where(column, "=", hash)
    .executeTakeFirst();
}

export function tokensOf({ db }: Session, userId: number, kind: TokenKind) {
  return db
    .selectFrom("tokens")
    .select(["id", "name", "createdAt", "usedAt", "expiresAt"])
    .where("userId", "=", userId)
    .where("kind", "=", kind)
    .orderBy("id")
    .execute();
}

export async function touchToken({ db }: Session, id: number, usedAt: number, expiresAt: number | null) {
  await db.updateTable("tokens").set({ usedAt, expiresAt }).where("id", "=", id).execute();
}

/** Gives the number deleted. */
export async function deleteTokens(
  { db }: Session,
  userId: number,
  kind: TokenKind,
  { only, except }: { only?: number; except?: number } = {},
): Promise<number> {
  let query = db.deleteFrom("tokens").where("userId", "=", userId).where("kind", "=", kind);
  if (only !== undefined) query = query.where("id", "=", only);
  if (except !== undefined) query = query.where("id", "!=", except);
  return Number((await query.executeTakeFirst()).numDeletedRows);
}

/** All users' feeds, by status. */
export async function feedTotals({ db }: Session, now: number) {
  const rows = await db
    .selectFrom("subscriptions")
    .select(({ fn }) => [
      "status",
      fn.countAll().as("feeds"),
      fn.count("lastError").as("failing"),
      fn.countAll().filterWhere("nextPollAt", "<=", now).as("due"),
    ])
    .where("role", "=", "feed")
    .groupBy("status")
    .execute();
  return rows.map(({ status, feeds, failing, due }) => ({
    status,
    feeds: Number(feeds),
    failing: Number(failing),
    due: Number(due),
  }));
}

export interface IdentityTables {
  identities: {
    id: Generated<number>;
    userId: number;
    issuer: string;
    subject: string;
    name: string | null;
    createdAt: number;
  };
}

export function userByIdentity({ db }: Session, issuer: string, subject: string): Promise<UserRow | undefined> {
  return db
    .selectFrom("identities")
    .innerJoin("users", "users.id", "identities.userId")
    .selectAll("users")
    .where("issuer", "=", issuer)
    .where("subject", "=", subject)
    .executeTakeFirst();
}

export function identitiesOf({ db }: Session, userId: number) {
  return db.selectFrom("identities").selectAll().where("userId", "=", userId).orderBy("id").execute();
}

/** Does nothing where that account is linked already, to whichever user. */
export async function insertIdentity({ db }: Session, identity: Insertable<Schema["identities"]>): Promise<void> {
  await db
    .insertInto("identities")
    .values(identity)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Gives whether there was one. */
export async function deleteIdentity({ db }: Session, userId: number, id: number): Promise<boolean> {
  const query = db.deleteFrom("identities").where("userId", "=", userId).where("id", "=", id);
  return (await query.executeTakeFirst()).numDeletedRows > 0;
}
