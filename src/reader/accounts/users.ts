// Lists, adds, edits and removes users, and checks their passwords.

import { USER_NAME } from "../../credentials.js";
import { GodwitError, invalid } from "../../errors.js";
import type { User } from "../../model/user.js";
import * as stored from "../../store/accounts.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";
import { checkedUser, hashPassword } from "./secrets.js";

export interface UserChanges {
  /** 8 to 1,000 characters. */
  password?: string;
  allowPrivate?: boolean;
}

/** By name, in any case, or by id. This reader's user unless given. */
export async function user({ store, userId }: Context, which: string | number = userId): Promise<User> {
  const row = await findUser(store, which);
  if (!row) throw new GodwitError("not-found", `There is no user ${JSON.stringify(which)}.`);
  return stored.userOf(row);
}

export async function users({ store }: Context): Promise<User[]> {
  return (await stored.allUsers(store)).map(stored.userOf);
}

/** A user without a password can use only the command and app passwords. */
export async function addUser(context: Context, given: string, options: UserChanges = {}): Promise<User> {
  const name = given.trim().normalize("NFC");
  if (!USER_NAME.test(name)) {
    throw invalid(
      "A user's name has up to 64 letters, digits and the signs . _ @ + -, and starts with a letter or digit.",
    );
  }
  const passwordHash = options.password === undefined ? null : await hashPassword(options.password);
  return context.store.write([context.userId], async (session) => {
    const taken = await findUser(session, name);
    if (taken) throw new GodwitError("conflict", `There is already a user called ${taken.name}.`);
    const row = { name, owner: 0, allowPrivate: options.allowPrivate ? 1 : 0, passwordHash, createdAt: context.now() };
    return stored.userOf(await stored.insertUser(session, row));
  });
}

/** A new password ends the user's sessions, but for `keepSession`. */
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
    if (hash) await stored.storePassword(session, id, hash, options.keepSession);
    if (revokeAppPasswords) await stored.deleteTokens(session, id, "app");
    if (allowPrivate !== undefined) await stored.updateUser(session, id, { allowPrivate: allowPrivate ? 1 : 0 });
  });
  return user(context, id);
}

/** Deletes all that the user has. The owner cannot be removed. */
export async function removeUser(context: Context, which: string | number): Promise<void> {
  const { id, owner } = await user(context, which);
  if (owner) throw new GodwitError("conflict", "The owner cannot be removed.");
  await context.store.write([id], (session) => stored.deleteUser(session, id));
}

/** Slow on purpose. */
export async function byPassword(context: Context, name: string, password: string): Promise<User | null> {
  const row = await checkedUser(context, name, password);
  return row ? stored.userOf(row) : null;
}

/** How many feeds of all users have each status, and how many of those failed their last poll or are due. */
export const feedTotals = ({ store, now }: Context): Promise<FeedTotal[]> => stored.feedTotals(store, now());

export type FeedTotal = { status: string; feeds: number; failing: number; due: number };
