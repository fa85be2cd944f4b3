import type { Question } from "../model/notice.js";
import { beginChange, restart, stop } from "./change.js";
import { moveTo, refuseUrl } from "./moves.js";
import type { Change, Tracked } from "./types.js";

// What the user's own actions change.

export function pause(tracked: Tracked): Change {
  const change = beginChange(tracked);
  if (tracked.status === "active") stop(change, "paused", "You paused it.");
  return change;
}

export function resume(tracked: Tracked, now: number): Change {
  const change = beginChange(tracked);
  if (tracked.status === "active") return change;
  restart(change, now);
  change.history.push({ kind: "resumed", message: "You resumed it." });
  return change;
}

/** The user vouches for what is at the new address, so it is not compared with the old feed's id. */
export function readdress(tracked: Tracked, url: string, isPrivate: boolean, now: number): Change {
  const change = beginChange(tracked);
  const { next } = change;
  if (url !== tracked.url) Object.assign(next, { permanentId: null, lastHttpStatus: null });
  moveTo(change, url, "your edit");
  if (tracked.status !== "paused") restart(change, now);
  next.private = isPrivate;
  next.memory.refusedUrls = undefined;
  next.memory.announcedUrl = undefined;
  return change;
}

export function undoMove(tracked: Tracked, formerUrl: string, isPrivate: boolean, now: number): Change {
  const change = beginChange(tracked);
  const { next } = change;
  refuseUrl(change, tracked.url);
  if (tracked.status !== "paused") restart(change, now);
  next.url = formerUrl;
  next.private = isPrivate;
  next.permanentId = null;
  next.memory.formerUrls = next.memory.formerUrls?.filter((url) => url !== formerUrl);
  change.history.push({
    kind: "move-undone",
    message: `You moved it back to ${formerUrl}.`,
    from: tracked.url,
    to: formerUrl,
  });
  return change;
}

/** What becomes of the old subscription. For `new`, the caller starts the other one. */
export function answerQuestion(
  tracked: Tracked,
  { other }: Question,
  answer: "same" | "new" | "stay",
  now: number,
): Change {
  const change = beginChange(tracked);
  const { next } = change;
  if (answer === "same") {
    change.history.push({ kind: "answered", message: `You took the feed at ${other.url} for the same one.` });
    moveTo(change, other.url, "your answer");
    restart(change, now);
    next.permanentId = other.id;
    next.title = other.title ?? next.title;
    next.memory.announcedUrl = undefined;
  } else if (answer === "new") {
    stop(change, "finished", `You started a new subscription to the feed that replaced it, at ${other.url}.`);
  } else {
    stop(change, "paused", "You chose to stay at its old address, which leads to a different feed.");
  }
  return change;
}
