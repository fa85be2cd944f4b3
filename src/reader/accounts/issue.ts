// Issues a token: a session, an app password or the first run's link.
import { DAY } from "../../duration.js";
import type { User } from "../../model/user.js";
import { insertToken, type TokenKind, type UserRow, userOf } from "../../store/accounts.js";
import type { Session } from "../../store/store.js";
import { digest, feverKey, newSecret } from "./secrets.js";

/** Whom a secret belongs to, and which of their tokens it is. */
export interface Identity {
  user: User;
  tokenId: number;
}

export type SignedIn = Identity & { secret: string };

/** How long each kind lasts unused. */
const LIFE = { session: 90 * DAY, setup: DAY, app: null };

export const expiry = (kind: TokenKind, now: number) => LIFE[kind] && now + LIFE[kind];

export const tokenName = (typed: string) =>
  typed
    .replace(/\p{Cc}/gu, " ")
    .trim()
    .slice(0, 200);

export async function issue(
  session: Session,
  owner: Pick<User, "id" | "name">,
  kind: TokenKind,
  name: string,
  now: number,
) {
  const secret = newSecret();
  const tokenId = await insertToken(session, {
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
export async function startSession(session: Session, row: UserRow, device: string, now: number): Promise<SignedIn> {
  return { user: userOf(row), ...(await issue(session, row, "session", device, now)) };
}
