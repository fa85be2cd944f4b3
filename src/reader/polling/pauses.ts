import { DAY, HOUR } from "../../duration.js";
import type { Tracked } from "../../lifecycle/types.js";
import { hostPauses, pauseHost } from "../../store/claims.js";
import type { Context } from "../context.js";

/** Milliseconds for which other processes' pauses may go unseen. */
const READ_EVERY = 100;

export const hostOf = (url: string): string => url.split("/", 3)[2] ?? url;

/** The waits that hosts have asked for. They bind every process on the database. */
export function watchPauses(context: Context) {
  const pauses = new Map<string, number>();
  let readAt = -Infinity;
  let reading: Promise<void> | undefined;

  return {
    /** The time before which this subscription may not be polled, if that is still to come. */
    async until({ url, memory }: Pick<Tracked, "url" | "memory">): Promise<number | undefined> {
      if (performance.now() - readAt > READ_EVERY) {
        readAt = performance.now();
        reading = hostPauses(context.store, context.now()).then((rows) => {
          for (const { host, until } of rows) pauses.set(host, until);
        });
      }
      await reading;
      const now = context.now();
      const hosts = [url, memory.cache?.url ?? url].map((address) => pauses.get(hostOf(address)) ?? 0);
      const until = Math.max(...hosts, memory.failure?.notBefore ?? 0);
      // No wait is longer than a day, unless the clock has been set back.
      return until > now && until <= now + DAY + HOUR ? until : undefined;
    },

    async pause(url: string, wait: number): Promise<void> {
      const until = context.now() + wait;
      pauses.set(hostOf(url), until);
      await context.store.write([], (session) => pauseHost(session, hostOf(url), until));
    },
  };
}
