import { ENGLISH_MONTHS, foldName, monthNamed, namedOffset, ZONE_OFFSETS } from "./date-names.js";

const RFC_822 = /^[A-Za-z]{3}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d (?:GMT|[+-][01]\d[0-5]\d)$/;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?(?:Z|[+-][01]\d:[0-5]\d)$/;
const TIME =
  /(?<!\d)(\d\d?)(?::|h(?=\d))(\d\d?)(?::(\d\d?)(?:[.,:](\d+))?)?(?!\d)(?:\s*([ap])\.?m\b\.?)?|(?<!\d)(\d\d?)\s*([ap])\.?m\b\.?/;
const OFFSET = /(?:^|[\s,]|gmt|utc?|z)([+-])\s?(\d\d?)(?::?([0-5]\d))?(?::00)?(?!\d)/;
/** Americans write "03/05/2024" for the 5th of March. With dots, spaces or a foreign weekday, the day comes first. */
const MONTH_FIRST = /^\s*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s*)?\d+[/-]/;
/** Seconds or milliseconds, bare or as .NET wraps them. */
const UNIX_TIME = /^(?:\/Date\()?((?:1\d|2[01])\d{8})(?:\.(?=\d)|(?=\d{3}\b)|\b)(\d*)(?:(?:[+-]\d{4})?\)\/)?$/;
const REGION = /\b[a-z]{2,}(?:\/[a-z_]{3,}(?:-[a-z]+)*){1,2}\b(?![/+-])/;

/**
 * Reads a date as publishers spell them, or gives undefined. A date with no zone is in UTC, whatever the
 * machine's own zone.
 */
export function parseDate(text: string): Date | undefined {
  const time = text.length > 100 ? Number.NaN : (standardTime(text) ?? looseTime(text));
  return Number.isNaN(time) ? undefined : new Date(time);
}

const pair = (text: string, at: number): number => text.charCodeAt(at) * 10 + text.charCodeAt(at + 1) - 11 * 48;

/** Nearly all dates are in one of two spellings, whose fields stand at fixed places. */
function standardTime(text: string): number | undefined {
  const end = text.length;
  let day: number;
  let clock: number;
  let sign: number;
  if (text[3] === "," && RFC_822.test(text)) {
    const month = "JanFebMarAprMayJunJulAugSepOctNovDec".indexOf(text.slice(8, 11)) / 3 + 1;
    if (month < 1) return undefined;
    day = dayStart(pair(text, 12) * 100 + pair(text, 14), month, pair(text, 5));
    clock = sinceMidnight(pair(text, 17), pair(text, 20), pair(text, 23));
    sign = end - 5;
  } else if (RFC_3339.test(text)) {
    day = dayStart(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8));
    clock = sinceMidnight(pair(text, 11), pair(text, 14), pair(text, 17));
    if (text[19] === ".") clock += Number(text.slice(20, 23));
    sign = end - 6;
  } else return undefined;
  if (text.charCodeAt(end - 1) > 57) return day + clock;
  return day + clock - (text[sign] === "-" ? -1 : 1) * (pair(text, sign + 1) * 60 + pair(text, end - 2)) * 60_000;
}

function dayStart(year: number, month: number, day: number): number {
  // The year 1 is how several languages write "no date".
  if (!(year >= 1000 && year <= 9999 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  const start = Date.UTC(year, month - 1, day);
  return day <= 28 || start < Date.UTC(year, month, 1) ? start : Number.NaN;
}

function sinceMidnight(hour: number, minute: number, second: number): number {
  const seconds = hour * 3600 + minute * 60 + second;
  return minute < 60 && second <= 60 && seconds <= 86_400 ? seconds * 1000 : Number.NaN;
}

/** Takes out the time of day and the zone, and reads what is left as the day. */
function looseTime(written: string): number {
  const [, seconds, fraction = ""] = UNIX_TIME.exec(written) ?? [];
  if (seconds) return Number(seconds + fraction.slice(0, 3).padEnd(3, "0"));
  let text = (/[^ -~]/.test(written) ? foldName(spellInLatin(written)) : written.toLowerCase())
    .replace(/\([^()]*\)/g, " ")
    .replace(/^(\d{4})-?(?:w(\d\d)-?([1-7])|(\d{3}))(?=$|t)/, spellAsCalendarDay)
    .replace(/^\d\d(?=-\d\d-\d\d(?:$|[ t]))/, (year) => String(fullYear(year)))
    .replace(/\b([cew])(?:entral|astern|estern) european (?:(s)ummer |standard )?time/, "$1e$2t")
    .replace(/(?<![/\w])([ecmp])(?:astern|entral|ountain|acific)(?: ([sd])(?:tandard|aylight))?(?: time|$)/, "$1$2t")
    // These zones count westwards.
    .replace(/etc\/gmt([+-])(?=\d\d?$)/, (_, sign) => (sign === "+" ? "gmt-" : "gmt+"))
    // Go repeats the offset of a zone that has no name, and may add a reading of its monotonic clock.
    .replace(/ m=[+-][\d.]+$|(?<=[+-]\d{4}) [+-]\d+\b/g, "")
    // Java's `getYear` counts from 1900.
    .replace(/(?<=\d [a-z]{3} )1\d\d(?= \d\d?:)/, (year) => String(1900 + Number(year)))
    .replace(/(?<=\d{4} \d\d)(?= [+-]\d{4}$)|(?<=\d{4} \d\d?)h$/, ":00")
    .replace(/(?<=:\d\d):(?=[+-])/, "")
    // A plus sign is lost in a URL's query, or doubled by a template.
    .replace(/(:\d\d(?:\.\d+)?) (?:[+-](?=[+-])|(?=[01]\d:[03]0$|(?:0\d|1[0-4])[03]0$))/, "$1 +")
    .replace("+-", "-")
    .replace(/^(\d{4})(\d\d)(\d\d)(?=$|t|\d{4}(?:\d\d)?\b| )/, "$1-$2-$3 ")
    .replace(/(-\d\d[ t]+)(\d\d)(\d\d)(\d\d)?(?!\d)/, spellWithColons)
    .replace(/(\d{4},? |-\d\d[ t])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])/, spellWithColons)
    .replace(/^(\d{4}-\d\d-\d\d)(?=[+-]\d\d:\d\d$)/, "$1 00:00");
  const region = REGION.exec(text)?.[0];
  if (region) text = text.replace(region, " ");

  const time = TIME.exec(text);
  let after = time ? text.slice(time.index + time[0].length) : "";
  // Between a time and the day that follows it, a dash is no sign.
  if (time && !/\d/.test(text.slice(0, time.index))) after = after.replace(/^\s*-\s+/, " ");
  const offset = OFFSET.exec(time ? after : text.replace(/^[+-]|\s[+-](?!\d{4}$)/g, ""));
  if (offset) after = after.replace(offset[0], " ");
  const before = time ? text.slice(0, time.index) : text.replace(offset?.[0] ?? "", "");
  const tokens: string[] = `${before} ${after}`.match(/\d+|\p{L}+/gu) ?? [];

  let local = readDay(tokens, !MONTH_FIRST.test(before));
  if (time) {
    const half = time[5] ?? time[7];
    let hour = Number(time[1] ?? time[6]);
    if (half && hour <= 12) hour = (hour % 12) + (half === "p" ? 12 : 0);
    local += sinceMidnight(hour, Number(time[2] ?? 0), Number(time[3] ?? 0));
    local += Number((time[4] ?? "").slice(0, 3).padEnd(3, "0"));
  }
  if (Number.isNaN(local)) return local;
  if (offset) {
    const minutes = Number(offset[2]) * 60 + Number(offset[3] ?? 0);
    return minutes >= 24 * 60 ? Number.NaN : local - (offset[1] === "-" ? -minutes : minutes) * 60_000;
  }
  return local - namedOffset((time ? after.match(/[a-z]+/g) : text.match(/[a-z]+$/)) ?? [], region, local) * 60_000;
}

const spellWithColons = (_: string, day: string, h: string, m: string, s = "00") => `${day}${h}:${m}:${s}`;

/** ISO 8601's day of a week or of a year, as year, month and day. */
function spellAsCalendarDay(_: string, year: string, week?: string, weekday?: string, ordinal?: string): string {
  // The first week is the one with the 4th of January.
  const firstMonday = 5 - (new Date(Date.UTC(Number(year), 0, 4)).getUTCDay() || 7);
  const day = ordinal ? Number(ordinal) : firstMonday + (Number(week) - 1) * 7 + Number(weekday) - 1;
  return day > 371 ? "" : new Date(Date.UTC(Number(year), 0, day)).toISOString().slice(0, 10);
}

const CHINESE_NUMBERS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split(" ");

/** Chinese, Japanese and Korean put "am" and "pm" first, and a sign after each number. */
const spellInLatin = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/−|–(?=\d)/g, "-")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    // A template for RFC 822 may be filled in with the local word for "month 3".
    .replace(
      /(?<=\d )(\d\d?|[一二三四五六七八九十]{1,2})[月월](?= \d{4})/,
      (_, month) => ENGLISH_MONTHS[(Number(month) || CHINESE_NUMBERS.indexOf(month) + 1) - 1] ?? "",
    )
    .replace(/(\d)[時时시]\s?(\d+)[分분]\s?(\d+)?/, (_, h, m, s) => `${h}:${m}:${s ?? "00"}`)
    .replace(/(?:(上午|午前|오전)|下午|午後|오후)\s*([\d:]+)/, (_, am, clock) => ` ${clock} ${am ? "am" : "pm"}`);

function readDay(tokens: string[], dayFirst: boolean): number {
  const numbers = tokens.filter((token) => token < ":");
  const words = tokens.filter((token) => token > ":" && token.length > 2 && !ZONE_OFFSETS.has(token));
  const [a = "", b = "", c = ""] = numbers;
  if (numbers.length === 3 && (a.length === 4 || words.length === 0 || tokens.indexOf(c) - tokens.indexOf(a) <= 2)) {
    if (a.length === 4) return dayStart(Number(a), Number(b), Number(c));
    const [month, day] = (dayFirst && Number(b) <= 12) || Number(a) > 12 ? [b, a] : [a, b];
    return dayStart(fullYear(c), Number(month), Number(day));
  }
  if (words.length === 0) {
    const isYearOrMonth = a.length === 4 && tokens.length === numbers.length && numbers.length <= 2;
    return isYearOrMonth ? dayStart(Number(a), Number(b || 1), 1) : Number.NaN;
  }
  if (a.length !== 4 && !b) return Number.NaN;
  // A weekday can look like a month ("mar" is Tuesday in Spanish), so the word after the first number counts first.
  const first = tokens.indexOf(a);
  const likely = tokens.slice(first, tokens.lastIndexOf(b)).filter((token) => words.includes(token));
  const month = findMonth(likely.length > 0 ? likely : tokens.slice(0, first).reverse());
  if (a.length === 4) return dayStart(Number(a), month, Number(b || 1));
  return dayStart(fullYear(b), month, Number(a));
}

function findMonth(words: string[]): number {
  for (const word of words) {
    const month = word.length > 2 && monthNamed(word);
    if (month) return month;
  }
  return Number.NaN;
}

/** Two digits mean 1970 to 2069. */
const fullYear = (digits: string): number => Number(digits) + (digits.length !== 2 ? 0 : digits < "70" ? 2000 : 1900);
