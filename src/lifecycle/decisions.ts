// What the user's own actions change.
import type { FeedSettings } from "../model/feed-settings.js";
import type { Question } from "../model/notice.js";
import { beginChange, restart, stop, withoutShortcuts } from "./change.js";
import { moveTo, refuseUrl } from "./moves.js";
import type { Change, FeedState } from "./types.js";

export function pause(state: FeedState): Change {
  const change = beginChange(state);
  if (state.status === "active") stop(change, "paused", "You paused it.");
  return change;
}

export function resume(state: FeedState, now: number): Change {
  const change = beginChange(state);
  if (state.status === "active") return change;
  restart(change, now);
  change.history.push({ kind: "resumed", message: "You resumed it." });
  return change;
}

function forgetIdentity(next: FeedState): void {
  next.permanentId = null;
  Object.assign(next.pollState.identity, { listed: undefined, steadyTitle: undefined });
}

/** The user vouches for what is at the new address, so it is not compared with the old feed's id. */
export function readdress(state: FeedState, url: string, isPrivate: boolean, now: number): Change {
  const change = beginChange(state);
  const { next } = change;
  if (url !== state.url) {
    forgetIdentity(next);
    next.lastHttpStatus = null;
  }
  moveTo(change, url, "your edit");
  if (state.status !== "paused") restart(change, now);
  next.private = isPrivate;
  next.pollState.identity.refusedUrls = undefined;
  next.pollState.identity.announcedUrl = undefined;
  return change;
}

type Source = Pick<FeedSettings, "page" | "pageSelector">;

/**
 * Starts afresh where the settings go from a feed to a page, from a page to a feed, or to another list on the page.
 * The stored entries are then found by link. Gives whether they do.
 */
export function switchSource(change: Change, from: Source, to: Source, now: number): boolean {
  if (from.page === to.page && (!to.page || from.pageSelector === to.pageSelector)) return false;
  const { next } = change;
  if (next.status !== "paused") restart(change, now);
  forgetIdentity(next);
  next.pollState.http.cache = withoutShortcuts(next.pollState.http.cache);
  next.pollState.imported = { otherSource: true };
  next.pollState.page = undefined;
  return true;
}

export function undoMove(state: FeedState, formerUrl: string, isPrivate: boolean, now: number): Change {
  const change = beginChange(state);
  const { next } = change;
  refuseUrl(change, state.url);
  if (state.status !== "paused") restart(change, now);
  next.pollState.identity.steadyTitle = undefined;
  next.url = formerUrl;
  next.private = isPrivate;
  next.permanentId = null;
  next.pollState.identity.formerUrls = next.pollState.identity.formerUrls?.filter((url) => url !== formerUrl);
  const message = `You moved it back to ${formerUrl}.`;
  change.history.push({ kind: "move-undone", message, from: state.url, to: formerUrl });
  return change;
}

/** What becomes of the old subscription. For `new`, the caller starts the other one. */
export function answerQuestion(
  state: FeedState,
  { other }: Question,
  answer: "same" | "new" | "stay",
  now: number,
): Change {
  const change = beginChange(state);
  const { next } = change;
  if (answer === "same") {
    change.history.push({ kind: "answered", message: `You took the feed at ${other.url} for the same one.` });
    moveTo(change, other.url, "your answer");
    restart(change, now);
    forgetIdentity(next);
    next.permanentId = other.id;
    next.title = other.title ?? next.title;
    next.pollState.identity.announcedUrl = undefined;
  } else if (answer === "new") {
    stop(change, "finished", `You started a new subscription to the feed that replaced it, at ${other.url}.`);
  } else {
    stop(change, "paused", "You chose to stay at its old address, which leads to a different feed.");
  }
  return change;
}
