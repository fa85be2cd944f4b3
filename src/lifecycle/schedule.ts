// When a feed is polled next, and why.
import { DAY, describeDuration, HOUR, MINUTE } from "../duration.js";
import type { Feed } from "../formats/model.js";
import type { NewEntry } from "./arrivals.js";
import type { FeedState, Hints, ScheduleState } from "./types.js";

export const SHORTEST = 30 * MINUTE;
const LONGEST = 12 * HOUR;
/** The interval of a feed that posts once a day. It sets the trade between requests and delay. */
const DAILY_POSTER = 2 * HOUR;
const JITTER = 0.1;
/** So many times running a feed comes back just when its server says. Backing off would cost it its turn. */
const AS_ASKED = 4;
const POSTS_KEPT = 20;
const TURNOVER = { entries: 10, shortest: 10 * MINUTE };
const SHORTEST_WINDOW = 2 * HOUR;
export const UNDATED_WINDOW = 8 * DAY;
const PERIODS = { hourly: HOUR, daily: DAY, weekly: 7 * DAY, monthly: 30 * DAY, yearly: 365 * DAY };
const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

export function hintsOf({ ttl = 0, syndication, skipHours, skipDays }: Feed): Hints {
  const { updatePeriod, updateFrequency } = syndication ?? {};
  const period = updatePeriod || updateFrequency ? PERIODS[updatePeriod ?? "daily"] / (updateFrequency || 1) : 0;
  // A list that leaves no time at all is a mistake.
  const partial = <Value>(list: Value[], all: number) => {
    const distinct = [...new Set(list)];
    return distinct.length > 0 && distinct.length < all ? distinct : undefined;
  };
  return {
    wait: Math.max(ttl * MINUTE, period) || undefined,
    skipHours: partial(skipHours, 24),
    skipDays: partial(skipDays, 7),
  };
}

/** Keeps the times that the posting rate is taken from. A date that cannot be when the entry came is not believed. */
export function notePosts(
  schedule: ScheduleState,
  news: Pick<NewEntry, "published">[],
  since: number | null,
  now: number,
): void {
  const dates = news.map(({ published }) => (published !== null && published <= now ? published : undefined));
  const times =
    since === null ? dates.flatMap((date) => date ?? []) : dates.map((date) => (date && date > since ? date : now));
  const posts = [...(schedule.posts ?? []), ...times.map((time) => Math.floor(time / MINUTE))];
  schedule.posts = posts.length > 0 ? posts.sort((a, b) => a - b).slice(-POSTS_KEPT) : [Math.floor(now / MINUTE)];
}

/** The time for which an entry stays listed, by the dates of those that are. */
export function windowOf(items: Pick<NewEntry, "published">[], now: number): number {
  const dates = [...new Set(items.flatMap(({ published }) => (published === null ? [] : Math.min(published, now))))];
  if (dates.length < 3) return UNDATED_WINDOW;
  dates.sort((a, b) => b - a);
  const spanTo = (index: number) => (dates[0] ?? 0) - (dates.at(index) ?? 0);
  // By the newer half too, since one pinned entry from years ago says nothing of how long the others stay.
  return Math.max(Math.min(spanTo(-1), 3 * spanTo(dates.length >> 1)), SHORTEST_WINDOW);
}

function byRhythm({ posts = [] }: ScheduleState, now: number): { interval: number; perDay: number } {
  const perDay = posts[0] === undefined ? 1 : (posts.length * DAY) / Math.max(now - posts[0] * MINUTE, HOUR);
  return { interval: Math.min(Math.max(DAILY_POSTER / Math.sqrt(perDay), SHORTEST), LONGEST), perDay };
}

/** Halves the interval of a long feed that lists none of what it listed before, and eases off once it keeps up. */
export function noteTurnover(schedule: ScheduleState, listed: number, fresh: number, now: number): void {
  const { ceiling } = schedule;
  if (listed >= TURNOVER.entries && fresh === listed) {
    schedule.ceiling = Math.max(Math.min(ceiling ?? Infinity, byRhythm(schedule, now).interval) / 2, TURNOVER.shortest);
  } else if (ceiling && fresh <= listed / 3) {
    schedule.ceiling = ceiling * 2 < byRhythm(schedule, now).interval ? ceiling * 2 : undefined;
  }
}

function describeRate(perDay: number): string {
  if (perDay >= 1.5) return `about ${Math.round(perDay)} times a day`;
  return `about every ${describeDuration(DAY / perDay)}`;
}

function chooseWait({ interval, pollState }: FeedState, now: number, random: number): [wait: number, why: string] {
  const { ceiling = Infinity, hints = {}, window = UNDATED_WINDOW } = pollState.schedule;
  const { failure } = pollState.health;
  const { lease, distrusted } = pollState.push;
  const jitter = 1 + JITTER * (2 * random - 1);
  if (failure) {
    const asked = (failure.notBefore ?? 0) - now;
    const backOff = Math.min(SHORTEST * 2 ** (failure.count - 1) * jitter, DAY);
    if (asked > backOff || (asked > 0 && failure.count <= AS_ASKED)) return [asked, "its server has asked for a pause"];
    return [backOff, `${failure.count === 1 ? "the last poll" : `the last ${failure.count} polls`} failed`];
  }
  if (interval !== null) return [interval * MINUTE, "you have fixed its interval"];

  const rhythm = byRhythm(pollState.schedule, now);
  let wait = Math.min(Math.max(rhythm.interval * jitter, SHORTEST), LONGEST);
  let why = `it posts ${describeRate(rhythm.perDay)}`;
  if (ceiling < wait)
    [wait, why] = [ceiling, "all its entries were new at a recent poll, so some may have been missed"];
  const floors: [number, string][] = [
    [hints.wait ?? 0, "the feed asks not to be polled more often"],
    [hints.fresh ?? 0, "its server's cache headers ask for that"],
    // Should the hub fail, a poll still finds each entry while it is listed.
    [
      lease && !distrusted ? Math.min(lease.to - now, window / 2) : 0,
      "new entries are pushed, and polls are only a safety net",
    ],
  ];
  for (const [floor, reason] of floors) if (Math.min(floor, DAY) > wait) [wait, why] = [Math.min(floor, DAY), reason];
  return [wait, why];
}

function pastSkips(time: number, { skipHours = [], skipDays = [] }: Hints): number {
  const skipped = (date: Date) =>
    skipHours.includes(date.getUTCHours()) || skipDays.includes(DAYS[date.getUTCDay()] ?? "");
  let next = time;
  while (skipped(new Date(next))) next += HOUR - (next % HOUR);
  return next;
}

/** Sets the next poll of an active feed, with its reason, counted from its last poll at `now`. */
export function schedule(next: FeedState, now: number, random: number): void {
  let [wait, why] = chooseWait(next, now, random);
  if (next.settings?.page && wait < HOUR) [wait, why] = [HOUR, "a page is polled hourly at most"];
  const { hints } = next.pollState.schedule;
  const planned = Math.round(now + wait);
  next.nextPollAt =
    next.interval === null && (hints?.skipHours || hints?.skipDays) ? pastSkips(planned, hints) : planned;
  const skipping = next.nextPollAt > planned ? ", and then past the hours that the feed asks to skip" : "";
  next.pollState.schedule.awaitsImport = undefined;
  next.pollState.schedule.reason = `${describeDuration(wait)} after the last poll, as ${why}${skipping}.`;
}
