// Refreshes and imports that users have started in this process, and the events that report them.
import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import { GodwitError } from "../errors.js";
import type { SavedQuery } from "../model/saved-query.js";
import type { Reader } from "../reader/reader.js";
import type { Added, Notice, PollOutcome, RefreshOptions, RefreshResult } from "../reader/types.js";
import { type Failure, failureOf } from "./failures.js";

/** The server-sent events of `GET /api/v1/events`, by name. Each one's data is JSON. */
export interface ServerEvents {
  /** On connecting, and when entries have arrived. */
  entries: { latestId: number };
  /** On connecting, and when `GET /entries/changes` has more to give. */
  changes: { cursor: number };
  /** On connecting, and when saved searches or rules have changed: all of them. */
  queries: SavedQuery[];
  /** On connecting, and when the open notices have changed: all of them. */
  notices: Notice[];
  /** Subscriptions or unread counts have changed, by any device or process. */
  feeds: Record<string, never>;
  /** Of a refresh or an import that this user started. Every feed has one. */
  progress: { done: number; total: number; outcome: PollOutcome };
  refreshed: RefreshResult;
  "refresh-failed": Failure;
  /** The session was revoked. The stream ends. */
  "signed-out": Record<string, never>;
}

/** `changed` only asks the user's event streams to look at the database now. */
type Name = Extract<keyof ServerEvents, "progress" | "refreshed" | "refresh-failed"> | "changed";

export type Activity = ReturnType<typeof createActivity>;

export function createActivity(log: Logger, stopping: AbortSignal, onRefresh: (result: RefreshResult) => void) {
  const emitter = new EventEmitter().setMaxListeners(0);
  const running = new Map<string, Promise<RefreshResult>>();
  const importing = new Set<number>();
  const tell = (userId: number, name: Name, data?: unknown) => void emitter.emit(String(userId), name, data);

  return {
    tell,
    /** Runs an import and starts the first refresh of its feeds. One at a time for each user, which bounds disk and memory. */
    async runImport<Result extends Added>(reader: Reader, work: () => Promise<Result>): Promise<Result> {
      if (importing.has(reader.userId)) throw new GodwitError("conflict", "Another import of yours is still running.");
      importing.add(reader.userId);
      const result = await work().finally(() => importing.delete(reader.userId));
      if (result.added.length) void this.refresh(reader, { feeds: result.added });
      return result;
    },
    /** Refreshes, and reports to the user's event streams. The promise may be dropped. */
    refresh(reader: Reader, { feeds, all }: Pick<RefreshOptions, "feeds" | "all">): Promise<RefreshResult> {
      // A second click joins the first.
      const key = JSON.stringify([reader.userId, feeds, all]);
      const joined = running.get(key);
      if (joined) return joined;
      const onProgress = (progress: unknown) => tell(reader.userId, "progress", progress);
      const refresh = reader.refresh({ feeds, all, onProgress, signal: stopping }).finally(() => running.delete(key));
      running.set(key, refresh);
      refresh.then(
        (result) => {
          onRefresh(result);
          tell(reader.userId, "refreshed", result);
        },
        (error) => tell(reader.userId, "refresh-failed", failureOf(error, log).body),
      );
      return refresh;
    },
    listen(userId: number, listener: (name: Name, data: unknown) => void) {
      emitter.on(String(userId), listener);
      return () => void emitter.off(String(userId), listener);
    },
    /** Resolves when no refresh is running. */
    settled: () => Promise.allSettled(running.values()),
  };
}
