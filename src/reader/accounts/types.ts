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
