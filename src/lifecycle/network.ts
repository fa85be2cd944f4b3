import type { Answer } from "./types.js";

const CODES = ["offline", "unknown-host", "unreachable"];
/** So many servers do not go down at once. */
const COINCIDENCE = 3;

/** A failure that says nothing about whose fault it is. */
export const reachedNobody = (answer: Answer): boolean =>
  answer.kind === "failure" && answer.hops.length === 0 && CODES.includes(answer.code);

/**
 * Judges a refresh in which no server answered. `witnesses` tells, for hosts of some other healthy feeds, whether
 * their names still resolve.
 */
export function isNetworkDown(silent: { answer: Answer; wasHealthy: boolean }[], witnesses: boolean[]): boolean {
  if (witnesses.includes(true)) return false;
  if (silent.some(({ answer }) => answer.kind === "failure" && answer.code === "offline")) return true;
  const origins = new Set(
    silent.filter(({ wasHealthy }) => wasHealthy).map(({ answer }) => new URL(answer.url).origin),
  );
  return origins.size + witnesses.length >= COINCIDENCE;
}
