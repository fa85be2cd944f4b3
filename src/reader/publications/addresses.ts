// Decides how much of a subscription may be shared. A paid feed's address is its password, and any link or text in it
// may repeat that. So entries go out whole only if the address is known to be public.

import { groupBy } from "../../groups.js";
import { keyOf } from "../../lifecycle/items.js";
import { addHistory } from "../../store/history.js";
import { enqueue } from "../../store/jobs.js";
import type { AddressResult } from "../../store/schema.js";
import { addressChecksOf, departuresOf, forgetVouched, saveAddressCheck } from "../../store/shared-entries.js";
import type { Session } from "../../store/store.js";
import { type StoredSubscription, subscriptionsById, updateSubscription } from "../../store/subscriptions.js";
import { secretsFor } from "../subscriptions/access.js";

/** One address, whether by HTTP or HTTPS and with or without "www.". */
export const addressKey = (url: string) => keyOf(url.replace(/^https?:\/\/(www\.)?/, ""));

export const rootOf = (url: string) => `${new URL(url).origin}/`;

/** What keeps a feed from being public, whatever its host's home page says. */
export function obstacleOf(feed: StoredSubscription): "login" | "headers" | "private" | undefined {
  const { credentials, siteHeaders } = secretsFor(feed.url, feed);
  return credentials ? "login" : siteHeaders ? "headers" : feed.private ? "private" : undefined;
}

export interface Verdict {
  feed: StoredSubscription;
  why: AddressResult | "login" | "headers" | "private" | "unchecked";
  whole: boolean;
  /** Entries that arrived before this came from an address that may be secret, or with a login. */
  wholeSince: number;
}

const isPublic = (why: Verdict["why"] | undefined) => why === "named" || why === "vouched";

export async function judge(session: Session, feeds: StoredSubscription[]): Promise<Verdict[]> {
  const ids = feeds.map(({ id }) => id);
  const checks = await addressChecksOf(session, ids);
  const results = new Map(
    checks.map(({ subscriptionId, urlHash, result }) => [`${subscriptionId} ${urlHash}`, result]),
  );
  const departures = groupBy(await departuresOf(session, ids), ({ subscriptionId }) => subscriptionId);
  return feeds.map((feed) => {
    const resultAt = (url: string) => results.get(`${feed.id} ${addressKey(url)}`);
    // For the present address, only the setting is the user's word.
    const seen = [resultAt(feed.url)].find((result) => result !== "vouched") ?? "unchecked";
    const why = feed.settings.publicAddress ? "vouched" : (obstacleOf(feed) ?? seen);
    const secret = (departures.get(feed.id) ?? []).filter(
      ({ fromUrl }) => !fromUrl || (addressKey(fromUrl) !== addressKey(feed.url) && !isPublic(resultAt(fromUrl))),
    );
    return { feed, why, whole: isPublic(why), wholeSince: Math.max(0, ...secret.map(({ at }) => at)) };
  });
}

/** Has the worker look at the home page of a shareable feed's host. */
export async function wantCheck(session: Session, feed: StoredSubscription, now: number): Promise<void> {
  const { id, userId, url, settings } = feed;
  if (settings.shareable && !settings.publicAddress && !obstacleOf(feed))
    await enqueue(session, [{ kind: "check-address", key: id, userId, url, payload: { feedId: id } }], now);
}

const reread = async (session: Session, feed: StoredSubscription) =>
  (await subscriptionsById(session, [feed.id]))[0] ?? feed;

const LOGIN_REMOVED = { kind: "login-removed", message: "You removed its login or headers." } as const;

const hasSecrets = ({ credentials, siteHeaders }: StoredSubscription) =>
  // Many sites turn away Godwit's own name, and another in its place opens nothing secret.
  Boolean(credentials) || Object.keys(siteHeaders?.headers ?? {}).some((name) => name !== "user-agent");

/**
 * To be called once a user's edit of settings and secrets is stored, and before any new address is.
 * `url` is the address that the edit leaves the feed with, and `publicAddress` what the edit says of it.
 */
export async function sharingAfterEdit(
  session: Session,
  before: StoredSubscription,
  { url, publicAddress }: { url: string; publicAddress?: boolean },
  now: number,
): Promise<void> {
  const after = await reread(session, before);
  if (publicAddress) await saveAddressCheck(session, before.id, addressKey(url), "vouched");
  if (publicAddress === false) await forgetVouched(session, before.id);
  if (hasSecrets(before) && !hasSecrets(after) && !before.settings.publicAddress)
    await addHistory(session, before.id, [LOGIN_REMOVED], now);
  // The word was not given for what a login opens.
  if (!hasSecrets(before) && hasSecrets(after) && !publicAddress) {
    await forgetVouched(session, before.id);
    after.settings.publicAddress = false;
    await updateSubscription(session, after.id, { settings: after.settings });
  }
  await wantCheck(session, after, now);
}

/** To be called once a feed's new address is stored. The user's word was for the old one, and stays with that. */
export async function sharingAfterMove(session: Session, before: StoredSubscription, now: number): Promise<void> {
  const after = await reread(session, before);
  if (before.settings.publicAddress) await saveAddressCheck(session, before.id, addressKey(before.url), "vouched");
  const here = (await addressChecksOf(session, [before.id])).find(({ urlHash }) => urlHash === addressKey(after.url));
  const publicAddress = here?.result === "vouched";
  const settings = { ...after.settings, publicAddress };
  if (publicAddress !== after.settings.publicAddress) await updateSubscription(session, after.id, { settings });
  await wantCheck(session, { ...after, settings }, now);
}

const REASONS: Record<Verdict["why"], (root: string) => string> = {
  vouched: () => "you have said that its address is public",
  named: (root) => `${root} names its address to anybody`,
  login: () => "it has a login",
  headers: () => "it has request headers of its own",
  private: () => "it is at a private address",
  "not-named": (root) => `${root} does not name its address, which may therefore be a secret`,
  unreachable: (root) => `${root} could not be asked whether it names this feed's address`,
  unchecked: (root) => `Godwit has yet to see whether ${root} names its address`,
};

export function explain({ feed, why, whole, wholeSince }: Verdict): string {
  const reason = REASONS[why](rootOf(feed.url));
  if (!whole) return `Only titles and a link to its host are shared, as ${reason}.`;
  const older = wholeSince > 0 ? " Of entries that came from an earlier address or with a login, only titles are." : "";
  return `Its entries are shared whole, as ${reason}.${older}`;
}
