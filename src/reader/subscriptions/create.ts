// Makes a subscription's row, and checks its names and address.

import { GodwitError, invalid } from "../../errors.js";
import { newFeedState } from "../../lifecycle/change.js";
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

export const singleLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** A title or a folder as the user gave it. Blank is none. */
export function cleanName(name: string | null | undefined): string | null {
  const clean = singleLine(name ?? "");
  if (clean.length > MAX_NAME) throw invalid(`A name may have ${MAX_NAME} characters at most.`);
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
export async function startSubscription(session: Session, given: NewSubscription, now: number) {
  const { userId, url } = given;
  const removed = (await subscriptionsAt(session, userId, url)).find(({ role }) => role === "removed");
  const started = await (removed ? revive(session, removed, given, now) : insertSubscription(session, given, now));
  await addHistory(session, started.id, [{ kind: "subscribed", message: `Subscribed to ${url}.`, to: url }], now);
  return started;
}

async function revive(session: Session, removed: StoredSubscription, given: NewSubscription, now: number) {
  const { id, url, title, description, siteUrl, lastHttpStatus } = removed;
  const state = { ...newFeedState(url, given.private, now), title, description, siteUrl, lastHttpStatus };
  state.pollState.imported = removed.pollState.imported;
  await saveFeedState(session, removed, state);
  const { customTitle = null, folder = null, credentials, siteHeaders, settings = DEFAULT_SETTINGS } = given;
  await updateSubscription(session, id, { role: "feed", customTitle, folder, credentials, siteHeaders, settings });
  return (await subscriptionsById(session, [id]))[0] ?? removed;
}
