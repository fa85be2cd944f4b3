import { DAY } from "../duration.js";
import { ENGLISH_MONTHS as MONTHS } from "../formats/date-names.js";
import { rfc822, rfc3339 } from "../formats/write/times.js";
import type { Fault } from "./finding.js";

const TIME = "(?:[01]\\d|2[0-3]):[0-5]\\d";
const SECONDS = ":(?:[0-5]\\d|60)";
const OFFSET = `(?:Z|[+-]${TIME})`;
const YEAR_TO_DAY = "(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)";
const w3c = (zone: string) =>
  new RegExp(
    `^(?<year>\\d{4})(?:-(?<month>\\d\\d)(?:-(?<day>\\d\\d)(?:T${TIME}(?:${SECONDS}(?:\\.\\d+)?)?${zone})?)?)?$`,
  );

const SYNTAX = {
  "RFC 822": new RegExp(
    `^(?:(?<weekday>mon|tue|wed|thu|fri|sat|sun)\\s*,\\s*)?(?<day>\\d\\d?)\\s+(?<month>${MONTHS.join("|")})\\s+` +
      `(?<year>\\d\\d|\\d{4})\\s+${TIME}(?:${SECONDS})?\\s+(?:UT|GMT|[ECMP][SD]T|[A-IK-Z]|[+-]\\d\\d[0-5]\\d)$`,
    "i",
  ),
  "RFC 3339": new RegExp(`^${YEAR_TO_DAY}T${TIME}${SECONDS}(?:\\.\\d+)?${OFFSET}$`),
  W3C: w3c(OFFSET),
  /** Atom 0.3's `issued` may lack a zone. */
  "ISO 8601": w3c(`${OFFSET}?`),
};

export type DateSyntax = keyof typeof SYNTAX;

/** The message goes on from the date as it is written. */
export function dateFault(text: unknown, syntax: DateSyntax, now: Date): Fault | undefined {
  const parts = typeof text === "string" ? SYNTAX[syntax].exec(text)?.groups : undefined;
  const { year = "", month = "1", day = "1", weekday } = parts ?? {};
  const fullYear = Number(year) + (year.length > 2 ? 0 : Number(year) < 50 ? 2000 : 1900);
  const monthIndex = /\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.toLowerCase());
  const date = new Date(0);
  date.setUTCFullYear(fullYear, monthIndex, Number(day));
  if (!parts || date.getUTCMonth() !== monthIndex) {
    const example = (syntax === "RFC 822" ? rfc822 : rfc3339)(new Date("2024-05-01T10:00:00Z"));
    return ["invalid-date", `is not a real date in ${syntax} form. Write it like ${example}.`];
  }
  const sortsLast = "and readers sort it last. Give the real date, or leave it out.";
  if (fullYear < 1000) return ["invalid-date", `is what an engine writes for a missing date, ${sortsLast}`];
  if (fullYear < 1990) return ["doubtful-date", `is older than the web, ${sortsLast}`];
  const realWeekday = date.toUTCString().slice(0, 3);
  if (weekday && weekday.toLowerCase() !== realWeekday.toLowerCase()) {
    return ["doubtful-date", `names the wrong weekday. Write ${realWeekday}, or correct the date.`];
  }
  if (date.getTime() <= now.getTime() + DAY) return undefined;
  return ["doubtful-date", "is in the future, and some readers hide it until then. Give the real time."];
}
