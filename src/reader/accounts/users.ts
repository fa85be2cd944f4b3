// Lists, adds, edits and removes users, and checks their passwords.
import { GodwitError, invalid } from "../../errors.js";
import * as stored from "../../store/accounts.js";
import type { Session } from "../../store/store.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";
import { hashPassword, matchesPassword } from "./secrets.js";
import type { FeedTotal, User, UserChanges } from "./types.js";

export const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u;

export function userOf({ id, name, owner, allowPrivate, passwordHash }: stored.UserRow): User {
  return { id, name, owner: !!owner, allowPrivate: !!allowPrivate, hasPassword: passwordHash !== null };
}

export async function user({ store, userId }: Context, which: string | number = userId): Promise<User> {
  const row = await findUser(store, which);
  if (!row) throw new GodwitError("not-found", `There is no user ${JSON.stringify(which)}.`);
  return userOf(row);
}

export async function users({ store }: Context): Promise<User[]> {
  return (await stored.allUsers(store)).map(userOf);
}

export async function addUser(context: Context, given: string, options: UserChanges = {}): Promise<User> {
  const name = given.trim().normalize("NFC");
  if (!NAME.test(name)) {
    throw invalid(
      "A user's name has up to 64 letters, digits and the signs . _ @ + -, and starts with a letter or digit.",
    );
  }
  const passwordHash = options.password === undefined ? null : await hashPassword(options.password);
  return context.store.write([context.userId], async (session) => {
    const taken = await findUser(session, name);
    if (taken) throw new GodwitError("conflict", `There is already a user called ${taken.name}.`);
    const allowPrivate = options.allowPrivate ? 1 : 0;
    return userOf(
      await stored.insertUser(session, { name, owner: 0, allowPrivate, passwordHash, createdAt: context.now() }),
    );
  });
}

/** Whoever knew the old password, or has the first run's link, is shut out. */
export async function storePassword(session: Session, id: number, passwordHash: string, keepSession?: number) {
  await stored.updateUser(session, id, { passwordHash });
  await stored.deleteTokens(session, id, "session", { except: keepSession });
  await stored.deleteTokens(session, id, "setup");
}

export async function editUser(
  context: Context,
  which: string | number,
  { password, allowPrivate, revokeAppPasswords }: UserChanges & { revokeAppPasswords?: boolean },
  options: { keepSession?: number } = {},
): Promise<User> {
  const { id, owner } = await user(context, which);
  if (owner && allowPrivate === false) {
    throw invalid("The owner may always subscribe to private addresses.");
  }
  const hash = password === undefined ? undefined : await hashPassword(password);
  await context.store.write([id], async (session) => {
    if (hash) await storePassword(session, id, hash, options.keepSession);
    if (revokeAppPasswords) await stored.deleteTokens(session, id, "app");
    if (allowPrivate !== undefined) await stored.updateUser(session, id, { allowPrivate: allowPrivate ? 1 : 0 });
  });
  return user(context, id);
}

export async function removeUser(context: Context, which: string | number): Promise<void> {
  const { id, owner } = await user(context, which);
  if (owner) throw new GodwitError("conflict", "The owner cannot be removed.");
  await context.store.write([id], (session) => stored.deleteUser(session, id));
}

/** The row, so that a session can be tied to the very password that was checked. */
export async function checkedUser({ store }: Context, name: string, password: string) {
  const row = await findUser(store, name);
  return (await matchesPassword(password, row?.passwordHash)) ? row : undefined;
}

export async function byPassword(context: Context, name: string, password: string): Promise<User | null> {
  const row = await checkedUser(context, name, password);
  return row ? userOf(row) : null;
}

export function feedTotals(context: Context): Promise<FeedTotal[]> {
  return stored.feedTotals(context.store, context.now());
}
