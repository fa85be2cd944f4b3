// Writes dates of the years 0 to 9999, in a tenth of the time of `toISOString`. With src/scan.ts, this makes
// `writeFeed` 25% (JSON) to 35% (Atom) faster.
import { DAY, HOUR, MINUTE, SECOND } from "../../duration.js";

const [DOT, Z] = [46, 90];
const digit = (number: number, unit: number): number => 48 + (((number / unit) | 0) % 10);
const sinceMidnight = (date: Date): number => (date.getTime() - Math.floor(date.getTime() / DAY) * DAY) | 0;

function upToSeconds(date: Date, time: number, ending: number): string {
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  const hour = (time / HOUR) | 0;
  // biome-ignore format: one line to a field
  return String.fromCharCode(
    digit(year, 1000), digit(year, 100), digit(year, 10), digit(year, 1), 45,
    digit(month, 10), digit(month, 1), 45,
    digit(day, 10), digit(day, 1), 84,
    digit(hour, 10), digit(hour, 1), 58,
    digit(time % HOUR, 10 * MINUTE), digit(time, MINUTE), 58,
    digit(time % MINUTE, 10 * SECOND), digit(time, SECOND), ending,
  );
}

/** As `toISOString`, but without a fraction of a second where there is none. */
export function rfc3339(date: Date | undefined): string | undefined {
  if (!date) return undefined;
  const time = sinceMidnight(date);
  if (time % SECOND === 0) return upToSeconds(date, time, Z);
  return upToSeconds(date, time, DOT) + String.fromCharCode(digit(time, 100), digit(time, 10), digit(time, 1), Z);
}

export const rfc822 = (date: Date | undefined): string | undefined => date?.toUTCString();
