// Sessions, app passwords and the first run's link.
import { setTimeout as sleep } from "node:timers/promises";
import { foldUserName } from "../../credentials.js";
import { DAY, MINUTE } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import * as stored from "../../store/accounts.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { digest, feverKey, hashPassword, newSecret } from "./secrets.js";
import type { Identity, Token } from "./types.js";
import { checkedUser, storePassword, user, userOf } from "./users.js";

export type SignedIn = Identity & { secret: string };

/** How long each kind lasts unused. */
const LIFE = { session: 90 * DAY, setup: DAY, app: null };
const MOST_APP_PASSWORDS = 100;
/** Milliseconds that a request gives the database to note its token's use, before it goes on without that. */
const NOTING_TIME = 20;
/** The tokens whose use is still being noted. */
const noting = new Set<number>();

const expiry = (kind: stored.TokenKind, now: number) => LIFE[kind] && now + LIFE[kind];

const tokenName = (typed: string) =>
  typed
    .replace(/\p{Cc}/gu, " ")
    .trim()
    .slice(0, 200);

async function issue(
  session: Session,
  owner: { id: number; name: string },
  kind: stored.TokenKind,
  name: string,
  now: number,
) {
  const secret = newSecret();
  const tokenId = await stored.insertToken(session, {
    userId: owner.id,
    kind,
    name: tokenName(name),
    hash: digest(secret),
    feverHash: kind === "app" ? digest(feverKey(owner.name, secret)) : null,
    createdAt: now,
    usedAt: kind === "session" ? now : null,
    expiresAt: expiry(kind, now),
  });
  return { tokenId, secret };
}

/** For a user who has proved who they are. */
export async function startSession(
  session: Session,
  row: stored.UserRow,
  device: string,
  now: number,
): Promise<SignedIn> {
  return { user: userOf(row), ...(await issue(session, row, "session", device, now)) };
}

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
  return { user: userOf(row), tokenId: row.tokenId };
}

export async function bySession(context: Context, secret: string): Promise<Identity | null> {
  return used(context, await lookUp(context, "session", secret));
}

export async function byAppPassword(context: Context, password: string, name?: string): Promise<Identity | null> {
  const row = await lookUp(context, "app", password);
  return row && (name === undefined || foldUserName(name) === foldUserName(row.name)) ? used(context, row) : null;
}

export async function byFeverKey(context: Context, key: string): Promise<Identity | null> {
  return used(context, await lookUp(context, "app", key, "feverHash"));
}

export async function signIn(context: Context, name: string, password: string, device = ""): Promise<SignedIn | null> {
  const row = await checkedUser(context, name, password);
  if (!row) return null;
  return context.store.write([row.id], async (session) => {
    // The password may have been changed while it was being checked.
    if (!(await stored.allUsers(session)).some(({ passwordHash }) => passwordHash === row.passwordHash)) return null;
    return startSession(session, row, device, context.now());
  });
}

const ownerWithoutPassword = async (session: Session) =>
  (await stored.allUsers(session)).find((row) => row.owner && row.passwordHash === null);

export async function needsSetup({ store }: Context): Promise<boolean> {
  return (await ownerWithoutPassword(store)) !== undefined;
}

export async function startSetup({ store, now }: Context): Promise<string | null> {
  const owner = await ownerWithoutPassword(store);
  if (!owner) return null;
  return (await store.write([owner.id], (session) => issue(session, owner, "setup", "", now()))).secret;
}

export async function finishSetup(
  context: Context,
  token: string,
  password: string,
  device = "",
): Promise<SignedIn | null> {
  const row = await lookUp(context, "setup", token);
  if (!row) return null;
  const passwordHash = await hashPassword(password);
  return context.store.write([row.id], async (session) => {
    if (!(await ownerWithoutPassword(session))) return null;
    await storePassword(session, row.id, passwordHash);
    return startSession(session, { ...row, passwordHash }, device, context.now());
  });
}

export async function tokens({ store, userId, now }: Context, kind: "session" | "app"): Promise<Token[]> {
  return (await stored.tokensOf(store, userId, kind))
    .filter(({ expiresAt }) => (expiresAt ?? Infinity) > now())
    .map(({ id, name, createdAt, usedAt }) => ({
      id,
      name,
      createdAt: new Date(createdAt),
      usedAt: usedAt === null ? null : new Date(usedAt),
    }));
}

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
