import type { FetchResult } from "./types.js";

const CODES = ["offline", "unknown-host", "unreachable"];
/** So many servers do not go down at once. */
const COINCIDENCE = 3;

/** A failure that says nothing about whose fault it is. */
export const reachedNobody = (result: FetchResult): boolean =>
  result.kind === "failure" && result.hops.length === 0 && CODES.includes(result.code);

/**
 * Judges a refresh in which no server answered. `witnesses` tells, for hosts of some other healthy feeds, whether
 * their names still resolve.
 */
export function isNetworkDown(silent: { result: FetchResult; wasHealthy: boolean }[], witnesses: boolean[]): boolean {
  if (witnesses.includes(true)) return false;
  if (silent.some(({ result }) => result.kind === "failure" && result.code === "offline")) return true;
  const origins = new Set(
    silent.filter(({ wasHealthy }) => wasHealthy).map(({ result }) => new URL(result.url).origin),
  );
  return origins.size + witnesses.length >= COINCIDENCE;
}
