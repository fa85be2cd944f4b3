// The options and results of `reader.accounts`.
import type { LinkedIdentity, Token, User } from "../../model/user.js";

export type { LinkedIdentity, Token, User };

/** Whom a secret belongs to, and which of their tokens it is. */
export interface Identity {
  user: User;
  tokenId: number;
}

export interface UserChanges {
  /** 8 to 1,000 characters. */
  password?: string;
  allowPrivate?: boolean;
}

/** Signs text with a key that all processes on the database share. */
export interface Signer {
  sign(text: string): string;
  verify(text: string, signature: string): boolean;
}

/** How many feeds of all users have a status, and how many of those failed their last poll or are due. */
export interface FeedTotal {
  status: string;
  feeds: number;
  failing: number;
  due: number;
}

/** An OpenID Connect provider, and what it knows this server by. */
export interface OpenIdProvider {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

/** Who a provider says that someone is. Only `issuer` and `subject` tell accounts apart. */
export interface ProviderAccount {
  issuer: string;
  subject: string;
  name?: string;
}

/** The secrets that tie a provider's answer to the browser that asked. */
export interface OpenIdChecks {
  state: string;
  nonce: string;
  verifier: string;
}
