// Makes a subscription's row, and checks its names and address.

import { GodwitError } from "../../errors.js";
import { beginChange, emptyPollState, restart } from "../../lifecycle/change.js";
import { MAX_FEED_URL } from "../../lifecycle/moves.js";
import { DEFAULT_SETTINGS } from "../../model/feed-settings.js";
import { cleanFolder } from "../../query/folders.js";
import { addHistory } from "../../store/history.js";
import type { Session } from "../../store/store.js";
import {
  insertSubscription,
  type NewSubscription,
  type StoredSubscription,
  saveFeedState,
  subscriptionsAt,
  subscriptionsById,
  updateSubscription,
} from "../../store/subscriptions.js";

const MAX_NAME = 500;

/** A title or a folder as the user gave it. Blank is none. */
export function cleanName(name: string | null | undefined): string | null {
  const clean = name?.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (clean && clean.length > MAX_NAME)
    throw new GodwitError("invalid-argument", `A name may have ${MAX_NAME} characters at most.`);
  return clean || null;
}

export const checkedFolder = (folder: string | null | undefined): string | null => cleanFolder(cleanName(folder));

export function checkLength(url: string): void {
  if (url.length > MAX_FEED_URL)
    throw new GodwitError("invalid-url", `A feed's address may have ${MAX_FEED_URL} characters at most.`);
}

/** Throws unless it is CSS, with Godwit's own pseudo-classes for posts. */
export async function checkPostSelector(selector: string): Promise<void> {
  const { feedFromPage } = await import("../../formats/page/index.js");
  feedFromPage("", { url: "https://example.org/", selector });
}

/** Makes a subscription that is due at once. One that was removed but kept its stars comes back, so that they are not doubled. */
export async function startSubscription(
  session: Session,
  given: NewSubscription,
  now: number,
): Promise<StoredSubscription> {
  const removed = (await subscriptionsAt(session, given.userId, given.url)).find(({ role }) => role === "removed");
  const subscription = removed
    ? await revive(session, removed, given, now)
    : await insertSubscription(session, given, now);
  await addHistory(
    session,
    subscription.id,
    [{ kind: "subscribed", message: `Subscribed to ${given.url}.`, to: given.url }],
    now,
  );
  return subscription;
}

async function revive(session: Session, removed: StoredSubscription, given: NewSubscription, now: number) {
  const { imported } = removed.pollState;
  const change = beginChange({
    ...removed,
    private: given.private,
    interval: null,
    permanentId: null,
    polledAt: null,
    pollState: { ...emptyPollState(), imported },
  });
  restart(change, now);
  await saveFeedState(session, removed, change.next);
  const { customTitle = null, folder = null, credentials, siteHeaders, settings = DEFAULT_SETTINGS } = given;
  await updateSubscription(session, removed.id, {
    role: "feed",
    customTitle,
    folder,
    credentials,
    siteHeaders,
    settings,
  });
  return (await subscriptionsById(session, [removed.id]))[0] ?? removed;
}
