export interface User {
  id: number;
  name: string;
  /** The first user, who manages the others. */
  owner: boolean;
  /** Whether the user may subscribe to private addresses. */
  allowPrivate: boolean;
  hasPassword: boolean;
}

/** A session or an app password, without its secret. */
export interface Token {
  id: number;
  /** What the user called an app password; a session's browser. */
  name: string;
  createdAt: Date;
  /** To the minute. */
  usedAt: Date | null;
}

/** Whom a secret belongs to, and which of their tokens it is. */
export interface Identity {
  user: User;
  tokenId: number;
}
