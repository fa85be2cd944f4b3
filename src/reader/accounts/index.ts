import { type Context, lazy } from "../context.js";

const users = () => import("./users.js");
const tokens = () => import("./tokens.js");

/** Users, sessions and app passwords. Who may manage users is for the caller to decide. */
export function accounts(context: Context) {
  return {
    /** Where users reach this server, if that was given. */
    publicUrl: context.settings.publicUrl,

    users: lazy(context, "users", users),
    /** By name, in any case, or by id. This reader's user unless given. */
    user: lazy(context, "user", users),
    /** A user without a password can use only the command and app passwords. */
    addUser: lazy(context, "addUser", users),
    /** A new password ends the user's sessions, but for `keepSession`. */
    editUser: lazy(context, "editUser", users),
    /** Deletes all that the user has. The owner cannot be removed. */
    removeUser: lazy(context, "removeUser", users),
    feedTotals: lazy(context, "feedTotals", users),

    /** Whether the owner has yet to set a password. */
    needsSetup: lazy(context, "needsSetup", tokens),
    /** A token that sets the owner's first password, once and within a day. Null if there is a password. */
    startSetup: lazy(context, "startSetup", tokens),
    /** Sets that password and starts a session. Null for a wrong token. */
    finishSetup: lazy(context, "finishSetup", tokens),
    /** Starts a session, which ends after 90 days without use. Null for a wrong name or password. */
    signIn: lazy(context, "signIn", tokens),

    /** Slow on purpose. */
    byPassword: lazy(context, "byPassword", users),
    /** This and the next two cost one SHA-256 and one query, and record the use. */
    bySession: lazy(context, "bySession", tokens),
    /** With a name, only if it is that user's. */
    byAppPassword: lazy(context, "byAppPassword", tokens),
    /** The key is `md5(name:appPassword)`, in hex. */
    byFeverKey: lazy(context, "byFeverKey", tokens),

    /** This user's sessions or app passwords. */
    tokens: lazy(context, "tokens", tokens),
    /** The password is shown only this once. */
    addAppPassword: lazy(context, "addAppPassword", tokens),
    revoke: lazy(context, "revoke", tokens),

    /** Each purpose has its own key. */
    signer: lazy(context, "signer", () => import("./secrets.js")),
  };
}

export type Accounts = ReturnType<typeof accounts>;
