// Users, their tokens, their accounts at an OpenID provider, and the keys that sign for them.

import type { Insertable, Selectable, Updateable } from "kysely";
import type { User } from "../model/user.js";
import { insertRows } from "./chunks.js";
import { deleteUserEntries } from "./entry-removal.js";
import type { Schema } from "./schema.js";
import type { Session, Store } from "./store.js";

export type UserRow = Selectable<Schema["users"]>;
export type TokenKind = Schema["tokens"]["kind"];

export function userOf({ id, name, owner, allowPrivate, passwordHash }: UserRow): User {
  return { id, name, owner: !!owner, allowPrivate: !!allowPrivate, hasPassword: passwordHash !== null };
}

export function allUsers({ db }: Session): Promise<UserRow[]> {
  return db.selectFrom("users").selectAll().orderBy("id").execute();
}

export function insertUser({ db }: Session, user: Insertable<Schema["users"]>): Promise<UserRow> {
  return db.insertInto("users").values(user).returningAll().executeTakeFirstOrThrow();
}

export async function updateUser({ db }: Session, id: number, changes: Updateable<Schema["users"]>): Promise<void> {
  await db.updateTable("users").set(changes).where("id", "=", id).execute();
}

/** Whoever knew the old password, or has the first run's link, is shut out. */
export async function storePassword(session: Session, id: number, passwordHash: string, keepSession?: number) {
  await updateUser(session, id, { passwordHash });
  await deleteTokens(session, id, "session", { except: keepSession });
  await deleteTokens(session, id, "setup");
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
export function feedTotals({ db }: Session, now: number) {
  return db
    .selectFrom("subscriptions")
    .select(({ fn }) => [
      "status",
      fn.countAll<number>().as("feeds"),
      fn.count<number>("lastError").as("failing"),
      fn.countAll<number>().filterWhere("nextPollAt", "<=", now).as("due"),
    ])
    .where("role", "=", "feed")
    .groupBy("status")
    .execute();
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
  const own = db.selectFrom("identities").where("userId", "=", userId);
  return own.select(["id", "issuer", "subject", "name", "createdAt"]).orderBy("id").execute();
}

/** Does nothing where that account is linked already, to whichever user. */
export function insertIdentity(session: Session, identity: Insertable<Schema["identities"]>): Promise<void> {
  return insertRows(session, "identities", [identity], "do nothing");
}

/** Gives whether there was one. */
export async function deleteIdentity({ db }: Session, userId: number, id: number): Promise<boolean> {
  const query = db.deleteFrom("identities").where("userId", "=", userId).where("id", "=", id);
  return (await query.executeTakeFirst()).numDeletedRows > 0;
}

const storedSetting = ({ db }: Session, name: string) =>
  db.selectFrom("settings").select("value").where("name", "=", name).executeTakeFirst();

/** A value that all processes share. The first to ask for it sets it to `initial`. */
export async function sharedSetting(store: Store, name: string, initial: string): Promise<string> {
  const known = await storedSetting(store, name);
  if (known) return known.value;
  return store.write([], async (session) => {
    await insertRows(session, "settings", [{ name, value: initial }], "do nothing");
    return (await storedSetting(session, name))?.value ?? initial;
  });
}
