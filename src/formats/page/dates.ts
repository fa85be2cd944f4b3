import { foldName, monthNamed } from "../date-names.js";
import { parseDate } from "../dates.js";
import { type Box, isHeading, lengthOf, type Outline, textOf } from "./outline.js";

/** A place in the page's text that says when. "3 days ago" has no date, but still marks a post. */
export interface DateMark {
  start: number;
  end: number;
  date: Date | undefined;
  /** 3 if marked up as the day of publishing, 2 as some time, 1 if only text, 0 if of a later change. */
  rank: number;
  /** The element that gives it, if it is not mere text. */
  box?: Box;
}

const DAY = String.raw`\d\d?(?:st|nd|rd|th|er|º|\.)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const MONTH = String.raw`[\p{L}\p{M}]{3,12}\.?`;
const WRITTEN_DATE = new RegExp(
  `(?<![\\d.]|[a-z])(?:${[
    String.raw`${YEAR} ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?[日일]?`,
    String.raw`\d\d?[-/.] ?\d\d?[-/.] ?${YEAR}`,
    String.raw`${DAY}[\s/-](?:de |of )?${MONTH},?[\s/-](?:de )?${YEAR}`,
    String.raw`${MONTH}\s${DAY}(?:,\s?|\s)(?:\d\d:\d\d:\d\d )?${YEAR}`,
    String.raw`${YEAR},?[ -]${MONTH}[ -]\d\d?(?!,? ${YEAR})`,
  ].join("|")})(?!\\d)`,
  "giu",
);
const DAY_OR_MONTH = String.raw`${DAY}\s(${MONTH})|(${MONTH}),?\s(?:${DAY}|${YEAR})|\d\d([/.-])\d\d\3\d\d|[01]\d[-/][0-3]\d|\d\d?月\d\d?日`;
/** A day without a sure year, a month without its day, or a time that is relative to now. */
const PARTIAL_DATE = new RegExp(
  String.raw`(?<![^\s(\[])(?:${DAY_OR_MONTH}|(?:\d\d?|an?) (?:minute|hour|day|week|month|year)s? ago)(?![\p{L}\d])`,
  "giu",
);
const URL_DATE = /(?<!\d)((?:19|20)\d\d)([-/_]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)/;
const MAX_DATES = 50_000;

export const isMonthName = (text: string): boolean => monthNamed(foldName(text).replace(/\P{L}/gu, "")) !== undefined;

export function dateInUrl(path: string): Date | undefined {
  const [, year, , month, day] = URL_DATE.exec(path) ?? [];
  return year ? parseDate(`${year}-${month}-${day}`) : undefined;
}

/** The dates of a page, in its order. */
export function findDates(outline: Outline, language: string | undefined): DateMark[] {
  const { text, boxes } = outline;
  const dayFirst = isDayFirst(text, language);
  const marks: DateMark[] = [];
  const covered = new Uint8Array(text.length);
  const read = (written: string) =>
    parseDate(dayFirst ? written.replace(/^(\d\d?)[/-](\d\d?)[/-]/, "$1.$2.") : written);

  for (const box of boxes) {
    const { datetime, content, title } = box.element.attribs;
    const isPublished = /\b(?:published|pubdate|created)\b/.test(box.words);
    if ((box.name !== "time" && !datetime && !isPublished) || lengthOf(box) > 80 || marks.length >= MAX_DATES) continue;
    const date = [datetime, content, title, textOf(outline, box).match(WRITTEN_DATE)?.[0]]
      .map((value) => (value && /\d{4}.*\d|\d.*\d{4}/.test(value.slice(0, 100)) ? read(value) : undefined))
      .find(Boolean);
    if (!date) continue;
    const rank = isPublished ? 3 : /updated|modified/.test(box.words) ? 0 : 2;
    marks.push({ start: box.start, end: box.end, date, rank, box });
    covered.fill(1, box.start, box.end);
  }

  const add = (match: RegExpExecArray, date: Date | undefined) => {
    const [start, end] = [match.index, match.index + match[0].length];
    if (!covered[start] && !covered[end - 1] && !isInSentence(text, start, end))
      marks.push({ start, end, date, rank: 1 });
    covered.fill(1, start, end);
    return true;
  };
  const yearHeadings = new Set(boxes.filter((box) => isHeading(box) && lengthOf(box) <= 5).map((box) => box.end));
  scan(text, WRITTEN_DATE, (match) => {
    // The last day of one year of an archive is followed by the heading of the next.
    if (yearHeadings.has(match.index + match[0].length)) return false;
    const date = read(match[0].replace(/\s/g, " "));
    return date !== undefined && add(match, date);
  });
  // An archive gives the year once, on a line above its days.
  const years: RegExpExecArray[] = [];
  scan(text, /^(?:19|20)\d\d(?=年?(?: ?\(?\d{1,3}\)?)?$)/gm, (match) => years.push(match) > 0);
  let next = 0;
  scan(text, PARTIAL_DATE, (match) => {
    while ((years[next]?.index ?? text.length) < match.index) next++;
    const month = match[1] ?? match[2];
    if (month && !isMonthName(month)) return false;
    const year = match[3] || /ago$|\d{4}/i.test(match[0]) ? undefined : years[next - 1]?.[0];
    return add(match, year ? parseDate(month ? `${match[0]} ${year}` : `${year}-${match[0]}`) : undefined);
  });
  return marks.sort((a, b) => a.start - b.start);
}

/** Offers each match to `take`. One that it turns down may overlap a true date, as in "Part 2 May 5". */
function scan(text: string, pattern: RegExp, take: (match: RegExpExecArray) => boolean): void {
  const search = new RegExp(pattern);
  for (let tries = 0; tries < MAX_DATES; tries++) {
    const match = search.exec(text);
    if (!match) return;
    if (!take(match)) search.lastIndex = match.index + 2;
  }
}

/** A date in the middle of a long line is something that the text talks about. */
function isInSentence(text: string, start: number, end: number): boolean {
  const before = start < 60 ? start : 60 - text.slice(start - 60, start).lastIndexOf("\n");
  const after = `${text.slice(end, end + 60)}\n`.indexOf("\n");
  return before > 60 && after > 25;
}

/** Whether 03/05/2024 is in May: by the page's other dates, or else by its language. */
function isDayFirst(text: string, language = "en"): boolean {
  if (/\b(?:1[3-9]|[23]\d)[/-][01]?\d[/-]\d{4}/.test(text)) return true;
  return !/\b[01]?\d[/-](?:1[3-9]|[23]\d)[/-]\d{4}/.test(text) && !/^en(?:[-_]us)?$/i.test(language);
}

/** The first few dates in a part of the text. */
export function datesBetween(marks: DateMark[], start: number, end: number): DateMark[] {
  let [low, high] = [0, marks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((marks[middle] as DateMark).start < start) low = middle + 1;
    else high = middle;
  }
  return marks.slice(low, low + 8).filter((mark) => mark.end <= end);
}
