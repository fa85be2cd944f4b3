// Sessions, app passwords and the first run's link.

import { setTimeout as sleep } from "node:timers/promises";
import { foldUserName } from "../../credentials.js";
import { MINUTE } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import type { Token } from "../../model/user.js";
import * as stored from "../../store/accounts.js";
import type { Session } from "../../store/store.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";
import { dateOrNull } from "../subscriptions/list.js";
import { expiry, type Identity, issue, type SignedIn, startSession, tokenName } from "./issue.js";
import { checkedUser, digest, hashPassword } from "./secrets.js";
import { user } from "./users.js";

const MOST_APP_PASSWORDS = 100;
/** Milliseconds that a request gives the database to note its token's use, before it goes on without that. */
const NOTING_TIME = 20;
/** The tokens whose use is still being noted. */
const noting = new Set<number>();

async function lookUp(context: Context, kind: stored.TokenKind, secret: string, column: "hash" | "feverHash" = "hash") {
  const row = await stored.findToken(context.store, column, digest(secret.trim().toLowerCase()));
  return row?.kind === kind && (row.expiresAt ?? Infinity) > context.now() ? row : undefined;
}

async function used(context: Context, row: Awaited<ReturnType<typeof lookUp>>): Promise<Identity | null> {
  if (!row) return null;
  const now = context.now();
  if (Math.abs(now - (row.usedAt ?? 0)) >= MINUTE && !noting.has(row.tokenId)) {
    noting.add(row.tokenId);
    const note = context.writeAside((session) => stored.touchToken(session, row.tokenId, now, expiry(row.kind, now)));
    // Neither another process's lock nor a full disk may keep anyone from reading.
    await Promise.race([note.finally(() => noting.delete(row.tokenId)), sleep(NOTING_TIME)]);
  }
  return { user: stored.userOf(row), tokenId: row.tokenId };
}

/** This, `byAppPassword` and `byFeverKey` cost one SHA-256 and one query, and record the use. */
export async function bySession(context: Context, secret: string): Promise<Identity | null> {
  return used(context, await lookUp(context, "session", secret));
}

/** With a name, only if it is that user's. */
export async function byAppPassword(context: Context, password: string, name?: string): Promise<Identity | null> {
  const row = await lookUp(context, "app", password);
  return row && (name === undefined || foldUserName(name) === foldUserName(row.name)) ? used(context, row) : null;
}

/** The key is `md5(name:appPassword)`, in hex. */
export async function byFeverKey(context: Context, key: string): Promise<Identity | null> {
  return used(context, await lookUp(context, "app", key, "feverHash"));
}

/** Starts a session, which ends after 90 days without use. Null for a wrong name or password. */
export async function signIn(context: Context, name: string, password: string, device = ""): Promise<SignedIn | null> {
  const row = await checkedUser(context, name, password);
  if (!row) return null;
  return context.store.write([row.id], async (session) => {
    // The password may have been changed while it was being checked.
    if ((await findUser(session, row.id))?.passwordHash !== row.passwordHash) return null;
    return startSession(session, row, device, context.now());
  });
}

const ownerWithoutPassword = async (session: Session) =>
  (await stored.allUsers(session)).find((row) => row.owner && row.passwordHash === null);

/** Whether the owner has yet to set a password. */
export async function needsSetup({ store }: Context): Promise<boolean> {
  return (await ownerWithoutPassword(store)) !== undefined;
}

/** A token that sets the owner's first password, once and within a day. Null if there is a password. */
export async function startSetup({ store, now }: Context): Promise<string | null> {
  const owner = await ownerWithoutPassword(store);
  if (!owner) return null;
  return (await store.write([owner.id], (session) => issue(session, owner, "setup", "", now()))).secret;
}

/** Sets that password and starts a session. Null for a wrong token. */
export async function finishSetup(context: Context, token: string, password: string, device = "") {
  const row = await lookUp(context, "setup", token);
  if (!row) return null;
  const passwordHash = await hashPassword(password);
  return context.store.write([row.id], async (session) => {
    if (!(await ownerWithoutPassword(session))) return null;
    await stored.storePassword(session, row.id, passwordHash);
    return startSession(session, { ...row, passwordHash }, device, context.now());
  });
}

/** This user's sessions or app passwords. */
export async function tokens({ store, userId, now }: Context, kind: "session" | "app"): Promise<Token[]> {
  return (await stored.tokensOf(store, userId, kind))
    .filter(({ expiresAt }) => (expiresAt ?? Infinity) > now())
    .map(({ id, name, createdAt, usedAt }) => ({
      id,
      name,
      createdAt: new Date(createdAt),
      usedAt: dateOrNull(usedAt),
    }));
}

/** The password is shown only this once. */
export async function addAppPassword(context: Context, name = "App"): Promise<Token & { password: string }> {
  const owner = await user(context);
  const now = context.now();
  return context.store.write([owner.id], async (session) => {
    if ((await stored.tokensOf(session, owner.id, "app")).length >= MOST_APP_PASSWORDS) {
      throw new GodwitError("conflict", `${owner.name} has ${MOST_APP_PASSWORDS} app passwords. Revoke one first.`);
    }
    const { tokenId, secret } = await issue(session, owner, "app", name, now);
    return { id: tokenId, name: tokenName(name), createdAt: new Date(now), usedAt: null, password: secret };
  });
}

export async function revoke({ store, userId }: Context, kind: "session" | "app", id: number): Promise<void> {
  if (await store.write([userId], (session) => stored.deleteTokens(session, userId, kind, { only: id }))) return;
  throw new GodwitError("not-found", `There is no ${kind === "app" ? "app password" : "session"} ${id}.`);
}
