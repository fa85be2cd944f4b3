import type { HttpClient } from "../http/types.js";
import type { Store } from "../store/store.js";
import type { Events } from "./events.js";

/** What every function behind the facade is given. */
export interface Context {
  store: Store;
  userId: number;
  /** Milliseconds since 1970. */
  now(): number;
  /** From 0 up to 1. */
  random(): number;
  /** Loaded on first use, as most commands make no request. */
  http(): Promise<HttpClient>;
  events: Events;
  /** When a method of the facade was last called, in seconds of `process.uptime()`. */
  use: { at: number };
  settings: {
    /** Milliseconds of nothing but 404 after which a feed is missing. */
    missingAfter: number;
    /** Milliseconds after which the worker prunes read entries. Never, unless given. */
    pruneAfter?: number;
    /** Where others reach this server, without a closing slash. */
    publicUrl?: string;
  };
}

type Method<Operation> = Operation extends (context: Context, ...args: infer Args) => Promise<infer Result>
  ? (...args: Args) => Promise<Result>
  : never;

/** A method of the facade whose module is loaded when it is first called, so that commands start fast. */
export function lazy<Module, Name extends keyof Module>(
  context: Context,
  name: Name,
  load: () => Promise<Module>,
): Method<Module[Name]> {
  let loaded: Promise<Module> | undefined;
  return (async (...args: unknown[]) => {
    context.use.at = process.uptime();
    loaded ??= load();
    return ((await loaded)[name] as (context: Context, ...args: unknown[]) => unknown)(context, ...args);
  }) as Method<Module[Name]>;
}
