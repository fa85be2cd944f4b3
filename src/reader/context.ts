// What the reader's functions are given in place of globals: the database, the clock, the user and the network.
import type { HttpClient } from "../http/types.js";
import type { Session, Store } from "../store/store.js";
import type { Events } from "./events.js";
import type { HostPauses } from "./host-pauses.js";
import type { Scheduler } from "./refresh/scheduler.js";

export interface Context {
  store: Store;
  userId: number;
  /** Milliseconds since 1970. */
  now(): number;
  /** From 0 up to 1. */
  random(): number;
  /** For `outgoing.ts`. It is loaded on first use, as most commands make no request. */
  http(): Promise<HttpClient>;
  hosts: HostPauses;
  scheduler: Scheduler;
  events: Events;
  /** Makes a write that may be lost, and that nobody has to wait for. It never rejects. */
  writeAside(work: (session: Session) => Promise<unknown>): Promise<void>;
  settings: {
    /** Milliseconds of nothing but 404 after which a feed is missing. */
    missingAfter: number;
    /** Milliseconds after which the worker prunes read entries. Never, unless given. */
    pruneAfter?: number;
    /** Where others reach this server, without a closing slash. */
    publicUrl?: string;
  };
}

/** Functions that take a context first, as methods that have been given theirs. */
export type Bound<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (context: Context, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

export function bind<Functions extends Record<string, (context: Context, ...args: never[]) => Promise<unknown>>>(
  context: Context,
  functions: Functions,
): Bound<Functions> {
  // Async, so that a bad argument rejects like any other failure.
  const methods = Object.entries(functions).map(([name, run]) => [
    name,
    async (...args: never[]) => run(context, ...args),
  ]);
  return Object.fromEntries(methods);
}
