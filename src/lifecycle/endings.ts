import { DAY, describeDuration } from "../duration.js";
import type { Feed } from "../formats/model.js";
import { nameOf, stop } from "./change.js";
import type { Answer, Change, Failure, Memory, NewNotice, Tracked } from "./types.js";

const MISSING_POLLS = 3;
const TELL_NOT_FOUND_AFTER = DAY;
const TELL_FAILING_AFTER = 3 * DAY;

export interface Moment {
  now: number;
  missingAfter: number;
}

function end(change: Change, kind: "gone" | "missing" | "finished", reason: string, offers: NewNotice["offers"] = []) {
  const others = offers.length > 0 ? ` Its site names other feeds: ${offers.map(({ url }) => url).join(", ")}.` : "";
  const message = `“${nameOf(change.next)}” is ${kind}. ${reason}${others} Its entries are kept; resume it to poll again.`;
  stop(change, kind, reason, { kind, message, offers });
}

/** Behind a temporary redirect, or one that the user has undone, an ending is somebody else's. */
const isDirect = (answer: Answer, { refusedUrls }: Memory) =>
  answer.hops.every((hop) => hop.permanent && !refusedUrls?.includes(hop.to));
const isNotFound = (answer: Answer, memory: Memory) => answer.said.status === 404 && isDirect(answer, memory);

/** Stops the feed if the answer says that it is over for good. */
export function endByAnswer(change: Change, answer: Answer): boolean {
  if (!isDirect(answer, change.next.memory)) return false;
  if (answer.kind === "ended")
    end(change, "finished", "Its publisher has marked it as ended (an empty <newLocation/>).");
  else if (answer.said.status === 410) end(change, "gone", "Its server answered 410 Gone.");
  else return false;
  return true;
}

export function endByMarker(change: Change, { ended }: Feed): void {
  const { memory } = change.next;
  const onward = memory.announcedUrl ? ` It also names a new address, which gave no feed: ${memory.announcedUrl}.` : "";
  if (ended && ended !== memory.endSeen)
    end(change, "finished", `Its publisher has marked it as ended (${ended}).${onward}`);
  memory.endSeen = ended;
}

function extend(memory: Memory, answer: Answer, now: number): Failure {
  const { since = now, count = 0, notFound = { since: now, count: 0 }, noticed } = memory.failure ?? {};
  return {
    since,
    count: count + 1,
    notFound: isNotFound(answer, memory) ? { since: notFound.since, count: notFound.count + 1 } : undefined,
    noticed,
    notBefore: answer.said.retryAfter === undefined ? undefined : now + answer.said.retryAfter,
  };
}

/** Why this answer would make the feed `missing`, if it would. */
export function whyMissing({ memory }: Tracked, answer: Answer, { now, missingAfter }: Moment): string | undefined {
  if (!isNotFound(answer, memory)) return undefined;
  const { since = now, count = 1 } = extend(memory, answer, now).notFound ?? {};
  if ((answer.said.sunset ?? memory.sunset ?? Infinity) <= now) {
    return "Its server answered 404 Not Found after the end that it had announced.";
  }
  if (missingAfter === 0) return "Its server answered 404 Not Found.";
  if (now - since < missingAfter || count < MISSING_POLLS) return undefined;
  return `Its server has answered 404 Not Found for ${describeDuration(now - since)}.`;
}

export function noteFailure(change: Change, answer: Answer, error: string, moment: Moment & Pick<NewNotice, "offers">) {
  const { next } = change;
  const { now } = moment;
  const missing = whyMissing(next, answer, moment);
  const failure = extend(next.memory, answer, now);
  next.lastError = error;
  next.memory.failure = failure;
  if (missing) return end(change, "missing", missing, moment.offers);

  const lasting =
    now - (failure.notFound?.since ?? now) >= TELL_NOT_FOUND_AFTER || now - failure.since >= TELL_FAILING_AFTER;
  if (!lasting || failure.noticed) return;
  failure.noticed = true;
  const since = new Date(failure.since).toISOString().slice(0, 10);
  const message = `“${nameOf(next)}” has been failing since ${since}. ${error} Godwit keeps trying.`;
  change.raise.push({ kind: "failing", message });
}

export function noteSuccess({ next, clear, history }: Change, now: number): void {
  const { failure } = next.memory;
  if (failure?.noticed) {
    clear.push("failing");
    history.push({ kind: "recovered", message: `Working again after ${describeDuration(now - failure.since)}.` });
  }
  next.memory.failure = undefined;
  next.lastError = null;
}
