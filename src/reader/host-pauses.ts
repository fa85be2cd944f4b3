// The waits that hosts have asked for. They bind every request, and every process on the database.
import { DAY, HOUR, MINUTE } from "../duration.js";
import { rateLimit, retryAfter } from "../http/headers.js";
import { hostPauses, pauseHost } from "../store/hosts.js";
import type { Session } from "../store/store.js";

/** Milliseconds for which other processes' pauses may go unseen. */
const READ_EVERY = 100;
const WAIT_WHEN_NOT_TOLD = 10 * MINUTE;

type Head = { status: number; headers: Record<string, string | undefined> };

/** The host and port of a normalised URL. */
export const hostOf = (url: string): string => url.split("/", 3)[2] ?? url;

/** Milliseconds for which an answer asks to leave its host alone, a day at most. */
export function askedWait({ status, headers }: Head, now: number): number | undefined {
  const limit = rateLimit(headers, now);
  const stated = [403, 429, 503].includes(status) ? retryAfter(headers, now) : undefined;
  const wait = stated ?? (limit && (limit.remaining < 1 || status === 429) ? limit.reset : undefined);
  return wait === undefined ? (status === 429 ? WAIT_WHEN_NOT_TOLD : undefined) : Math.min(wait, DAY);
}

/** No wait is longer than a day, unless the clock has been set back. */
export const isAhead = (until: number, now: number): boolean => until > now && until <= now + DAY + HOUR;

export function createHostPauses(
  store: Session,
  now: () => number,
  write: (work: (session: Session) => Promise<void>) => unknown,
) {
  const pauses = new Map<string, number>();
  const rationed = new Set<string>();
  let readAt = -Infinity;
  let reading: Promise<void> | undefined;

  async function read(): Promise<void> {
    for (const [host, until] of pauses) if (until <= now()) pauses.delete(host);
    for (const { host, until } of await hostPauses(store, now()))
      if (isAhead(until, now()) && !isAhead(pauses.get(host) ?? 0, Math.max(until, now()))) pauses.set(host, until);
  }

  return {
    /** When the pause of this URL's host ends, if it has one. */
    async until(url: string): Promise<number | undefined> {
      if (performance.now() - readAt > READ_EVERY) [readAt, reading] = [performance.now(), read()];
      await reading;
      const until = pauses.get(hostOf(url)) ?? 0;
      return isAhead(until, now()) ? until : undefined;
    },

    /** Takes note of what an answer says about further requests. */
    heed(url: string, answer: Head): void {
      const host = hostOf(url);
      const wait = askedWait(answer, now());
      if (rateLimit(answer.headers, now())) rationed.add(host);
      if (!wait) return;
      const until = now() + wait;
      pauses.set(host, until);
      write((session) => pauseHost(session, host, until));
    },

    /** Whether the host counts requests, so that each has to wait for the last one's answer. */
    isRationed: (host: string) => rationed.has(host),
  };
}

export type HostPauses = ReturnType<typeof createHostPauses>;
