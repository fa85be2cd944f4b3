import { GodwitError } from "./errors.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
type Unit = keyof typeof UNITS;
const SPELLING = /^(\d+(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)?$/i;

/** Milliseconds from "90m", "48h" or "7 days". A bare number needs `bareUnit`. */
export function parseDuration(text: string, bareUnit?: Unit): number {
  const [, amount, name] = SPELLING.exec(text.trim()) ?? [];
  const unit = (name?.[0]?.toLowerCase() as Unit | undefined) ?? bareUnit;
  if (!amount || !unit) {
    throw new GodwitError("invalid-argument", `"${text}" is not a length of time. Write it like 90m, 48h or 7d.`);
  }
  return Math.round(Number(amount) * UNITS[unit]);
}

/** A rounded length of time for a sentence: "40 minutes", "3 days". */
export function describeDuration(ms: number): string {
  const [unit, name] = ms >= 2 * DAY ? [DAY, "day"] : ms >= 2 * HOUR ? [HOUR, "hour"] : [MINUTE, "minute"];
  const amount = Math.max(1, Math.round(ms / unit));
  return `${amount} ${name}${amount === 1 ? "" : "s"}`;
}

/** A time for a sentence: "2026-03-02 12:00 UTC". */
export const describeTime = (time: number): string =>
  `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
