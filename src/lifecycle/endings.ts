// When a feed is failing, and when it has ended: gone, missing or finished.
import { DAY, describeDuration } from "../duration.js";
import type { Feed } from "../formats/model.js";
import { nameOf, stop } from "./change.js";
import type { Change, FailureStreak, FeedState, FetchResult, NewNotice, PollState } from "./types.js";

const MISSING_POLLS = 3;
const TELL_NOT_FOUND_AFTER = DAY;
const TELL_FAILING_AFTER = 3 * DAY;
const MARKED = "Its publisher has marked it as ended";

type Ending = "gone" | "missing" | "finished";

export interface Moment {
  now: number;
  missingAfter: number;
}

function describeOffers(offers: NewNotice["offers"] = []): string {
  const feeds = offers.flatMap(({ url, selector }) => (selector ? [] : url));
  const page = offers.find(({ selector }) => selector);
  return (
    (feeds.length > 0 ? ` Its site names other feeds: ${feeds.join(", ")}.` : "") +
    (page ? ` Its posts are listed at ${page.url}, and Godwit can go on from there.` : "")
  );
}

/** The notice gives `reason`, and the history `detail`. */
function end(change: Change, kind: Ending, reason: string, offers: NewNotice["offers"] = [], detail = reason) {
  const message = `“${nameOf(change.next)}” is ${kind}. ${reason}${describeOffers(offers)} Its entries are kept; resume it to poll again.`;
  stop(change, kind, detail, { kind, message, offers });
}

/** Behind a temporary redirect, or one that the user has undone, an ending is somebody else's. */
const isDirect = (result: FetchResult, { identity: { refusedUrls } }: PollState) =>
  result.hops.every((hop) => hop.permanent && !refusedUrls?.includes(hop.to));
const isNotFound = (result: FetchResult, pollState: PollState) =>
  result.response.status === 404 && isDirect(result, pollState);

/** Stops the feed if the answer says that it is over for good. */
export function endByAnswer(change: Change, result: FetchResult, offers?: NewNotice["offers"]): boolean {
  if (!isDirect(result, change.next.pollState)) return false;
  if (result.kind === "ended") end(change, "finished", `${MARKED} (an empty <newLocation/>).`);
  else if (result.response.status === 410) end(change, "gone", "Its server answered 410 Gone.", offers);
  else return false;
  return true;
}

export function endByMarker(change: Change, { ended }: Feed): void {
  const { identity, health } = change.next.pollState;
  const onward = identity.announcedUrl
    ? ` It also names a new address, which gave no feed: ${identity.announcedUrl}.`
    : "";
  if (ended && ended !== health.endSeen)
    end(change, "finished", `${MARKED}.${onward}`, [], `${MARKED} (${ended}).${onward}`);
  health.endSeen = ended;
}

function extend(pollState: PollState, result: FetchResult, now: number): FailureStreak {
  const { since = now, count = 0, notFound = { since: now, count: 0 }, noticed } = pollState.health.failure ?? {};
  return {
    since,
    count: count + 1,
    notFound: isNotFound(result, pollState) ? { since: notFound.since, count: notFound.count + 1 } : undefined,
    noticed,
    notBefore: result.response.retryAfter === undefined ? undefined : now + result.response.retryAfter,
  };
}

/** Why this answer would make the feed `missing`, if it would. */
export function whyMissing({ pollState }: FeedState, result: FetchResult, { now, missingAfter }: Moment) {
  if (!isNotFound(result, pollState)) return undefined;
  const { since = now, count = 1 } = extend(pollState, result, now).notFound ?? {};
  if ((result.response.sunset ?? pollState.health.sunset ?? Infinity) <= now) {
    return "Its server answered 404 Not Found after the end that it had announced.";
  }
  if (missingAfter === 0) return "Its server answered 404 Not Found.";
  if (now - since < missingAfter || count < MISSING_POLLS) return undefined;
  return `Its server has answered 404 Not Found for ${describeDuration(now - since)}.`;
}

function isWorthTelling({ since, notFound, noticed }: FailureStreak, result: FetchResult, now: number): boolean {
  // A page that has changed will hardly change back.
  const isLasting = result.kind === "failure" && (result.code === "no-posts" || result.code === "robots");
  return (
    !noticed &&
    (isLasting || now - (notFound?.since ?? now) >= TELL_NOT_FOUND_AFTER || now - since >= TELL_FAILING_AFTER)
  );
}

/** Whether this failure would raise a notice. */
export const raisesNotice = (state: FeedState, result: FetchResult, moment: Moment): boolean =>
  (result.response.status === 410 && isDirect(result, state.pollState)) ||
  whyMissing(state, result, moment) !== undefined ||
  isWorthTelling(extend(state.pollState, result, moment.now), result, moment.now);

export function noteFailure(
  change: Change,
  result: FetchResult,
  error: string,
  moment: Moment & Pick<NewNotice, "offers">,
) {
  const { next } = change;
  const { now } = moment;
  const missing = whyMissing(next, result, moment);
  const failure = extend(next.pollState, result, now);
  next.lastError = error;
  next.pollState.health.failure = failure;
  if (missing) return end(change, "missing", missing, moment.offers);

  if (!isWorthTelling(failure, result, now)) return;
  failure.noticed = true;
  const since = new Date(failure.since).toISOString().slice(0, 10);
  const message = `“${nameOf(next)}” has been failing since ${since}. ${error}${describeOffers(moment.offers)} Godwit keeps trying.`;
  change.raise.push({ kind: "failing", message, offers: moment.offers });
}

export function noteSuccess({ next, clear, history }: Change, now: number): void {
  const { failure } = next.pollState.health;
  if (failure?.noticed) {
    clear.push("failing");
    history.push({ kind: "recovered", message: `Working again after ${describeDuration(now - failure.since)}.` });
  }
  next.pollState.health.failure = undefined;
  next.lastError = null;
}
