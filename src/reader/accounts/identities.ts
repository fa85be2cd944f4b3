// Links accounts at an OpenID provider to users. A name never picks the user, as people can often choose their own.

import { USER_NAME } from "../../credentials.js";
import { GodwitError, invalid } from "../../errors.js";
import type { LinkedIdentity } from "../../model/user.js";
import * as stored from "../../store/accounts.js";
import type { Session } from "../../store/store.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";
import { type SignedIn, startSession } from "./issue.js";
import type { ProviderAccount } from "./open-id.js";
import { user } from "./users.js";

/** An issuer as it is stored, so that one typed without its closing slash is the same. */
function issuerKey(issuer: string): string {
  const url = URL.parse(issuer.trim());
  if (!url?.host) throw invalid("An issuer is an address, such as https://id.example.org.");
  return url.href.replace(/\/$/, "");
}

const linkedUser = (session: Session, { issuer, subject }: ProviderAccount) =>
  stored.userByIdentity(session, issuerKey(issuer), subject);

async function link(session: Session, userId: number, account: ProviderAccount, createdAt: number) {
  const { issuer, subject } = account;
  if (!/^\P{Cc}{1,255}$/u.test(subject)) throw invalid("A subject has 1 to 255 characters, and no control characters.");
  const name = account.name?.replace(/\p{Cc}/gu, " ").slice(0, 200) ?? null;
  await stored.insertIdentity(session, { userId, issuer: issuerKey(issuer), subject, name, createdAt });
  if ((await linkedUser(session, account))?.id === userId) return;
  throw new GodwitError("conflict", "That account is linked to another user, who must unlink it first.");
}

export async function linkIdentity(context: Context, account: ProviderAccount): Promise<void> {
  const { id } = await user(context);
  await context.store.write([id], (session) => link(session, id, account, context.now()));
}

/** This user's accounts at OpenID providers. */
export async function identities({ store, userId }: Context): Promise<LinkedIdentity[]> {
  return (await stored.identitiesOf(store, userId)).map((row) => ({ ...row, createdAt: new Date(row.createdAt) }));
}

/** Ends the user's sessions, but for `keepSession`. */
export async function unlinkIdentity(
  { store, userId }: Context,
  id: number,
  { keepSession }: { keepSession?: number } = {},
) {
  await store.write([userId], async (session) => {
    if (!(await stored.deleteIdentity(session, userId, id))) {
      throw new GodwitError("not-found", `There is no linked account ${id}.`);
    }
    await stored.deleteTokens(session, userId, "session", { except: keepSession });
  });
}

/** A user of the account's own, whose name gets a number if it is taken. */
async function addUserFor(session: Session, account: ProviderAccount, createdAt: number) {
  const fitted = account.name?.normalize("NFC").replace(/\s+/g, "-").slice(0, 56) ?? "";
  const wanted = USER_NAME.test(fitted) ? fitted : "user";
  let name = wanted;
  for (let number = 2; await findUser(session, name); number++) name = `${wanted}-${number}`;
  const row = await stored.insertUser(session, { name, owner: 0, allowPrivate: 0, passwordHash: null, createdAt });
  await link(session, row.id, account, createdAt);
  return row;
}

/** Starts a session for the account's user. Null if it has none, unless `createUser` makes one. */
export function signInAs(
  { store, userId, now }: Context,
  account: ProviderAccount,
  { device = "", createUser = false }: { device?: string; createUser?: boolean } = {},
): Promise<SignedIn | null> {
  return store.write([userId], async (session) => {
    const row = (await linkedUser(session, account)) ?? (createUser && (await addUserFor(session, account, now())));
    return row ? startSession(session, row, device, now()) : null;
  });
}
