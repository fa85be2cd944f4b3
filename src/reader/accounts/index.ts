// Gathers the methods of `reader.accounts`: users, signing in and app passwords.
import { identities, linkIdentity, signInAs, unlinkIdentity } from "./identities.js";
import { finishOpenId, startOpenId } from "./open-id.js";
import { signer } from "./secrets.js";
import {
  addAppPassword,
  byAppPassword,
  byFeverKey,
  bySession,
  finishSetup,
  needsSetup,
  revoke,
  signIn,
  startSetup,
  tokens,
} from "./tokens.js";
import { addUser, byPassword, editUser, feedTotals, removeUser, user, users } from "./users.js";

/** The methods of `reader.accounts`. Who may manage users is for the caller to decide. */
export const accounts = {
  users,
  /** By name, in any case, or by id. This reader's user unless given. */
  user,
  /** A user without a password can use only the command and app passwords. */
  addUser,
  /** A new password ends the user's sessions, but for `keepSession`. */
  editUser,
  /** Deletes all that the user has. The owner cannot be removed. */
  removeUser,
  feedTotals,

  /** Whether the owner has yet to set a password. */
  needsSetup,
  /** A token that sets the owner's first password, once and within a day. Null if there is a password. */
  startSetup,
  /** Sets that password and starts a session. Null for a wrong token. */
  finishSetup,
  /** Starts a session, which ends after 90 days without use. Null for a wrong name or password. */
  signIn,

  /** The provider's page to send a browser to, which sends it back to `callback`. Keep `checks` for that browser. */
  startOpenId,
  /** The account that has signed in, from the address to which the provider sent the browser back. */
  finishOpenId,
  /** Starts a session for the account's user. Null if it has none, unless `createUser` makes one. */
  signInAs,
  /** This user's accounts at OpenID providers. */
  identities,
  linkIdentity,
  /** Ends the user's sessions, but for `keepSession`. */
  unlinkIdentity,

  /** Slow on purpose. */
  byPassword,
  /** This and the next two cost one SHA-256 and one query, and record the use. */
  bySession,
  /** With a name, only if it is that user's. */
  byAppPassword,
  /** The key is `md5(name:appPassword)`, in hex. */
  byFeverKey,

  /** This user's sessions or app passwords. */
  tokens,
  /** The password is shown only this once. */
  addAppPassword,
  revoke,

  /** Each purpose has its own key. */
  signer,
};
