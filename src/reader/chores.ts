import type { Committed } from "./commit.js";
import type { Context } from "./context.js";

/** Follows up on new entries of feeds that want whole articles. */
export async function afterArrivals(_context: Context, _commits: Committed[], _signal?: AbortSignal): Promise<void> {}

/** What the worker does after each refresh, and at least once a minute. */
export async function upkeep(_context: Context, _signal: AbortSignal): Promise<void> {}
