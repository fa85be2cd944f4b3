// Finds the entries of a new feed that are posts of the old one under another id.
// Unlike a reader's matching, a wrong guess here loses nothing, so it also allows for new links and shifted dates.

import { DAY, MINUTE } from "../duration.js";
import { htmlToText } from "../formats/html-line.js";
import type { Entry } from "../formats/model.js";
import { parseWebUrl } from "../formats/urls.js";
import { groupBy } from "../groups.js";

export type Pair = [before: Entry, after: Entry];

/** What an ordinary reader knows an entry by. */
export const keyOf = (entry: Entry): string =>
  entry.id ?? entry.url ?? entry.enclosures[0]?.url ?? entry.title ?? entry.content ?? entry.summary ?? "";

export const dateOf = (entry: Entry): number | undefined => (entry.published ?? entry.updated)?.getTime();

const TRACKING = /^(?:utm_|source$|ref$|fbclid$|mc_[ce]id$)/;
/** Characters of two texts that must agree. An engine may cut an excerpt anywhere after them. */
const OPENING = 200;

const letters = (text = ""): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]+/gu, "");

/** A URL's place on its site, without what engines spell differently. Empty for a home page. */
function pathOf(text: string | undefined): string {
  const url = parseWebUrl(text);
  if (!url) return "";
  const path = url.pathname.toLowerCase().replace(/(?:\/index)?\.(?:html?|php|aspx?)$|\/$/, "");
  const query = [...url.searchParams].filter(([name]) => !TRACKING.test(name)).join("&");
  return path + (query && `?${query}`) + (url.hash.startsWith("#utm_") ? "" : url.hash);
}

const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** An id with its variable parts blanked. One engine gives all its posts the same. */
function styleOf(key: string): string {
  const url = parseWebUrl(key);
  if (!url) return key.replace(/[\p{L}\p{N}\s_.-]+/gu, "x") + /^\d+$/.test(key);
  return url.origin + url.pathname.replace(/[^/]+/g, "x") + [...url.searchParams.keys()];
}

const CLUES = ["id", "link", "file", "title", "opening", "slug"] as const;
type Clue = (typeof CLUES)[number];

interface Post {
  entry: Entry;
  /** A clue that two entries of one feed share, such as the title "Links", says nothing and is empty. */
  clues: Record<Clue, string>;
  title: string;
  texts: string[];
  date: number | undefined;
}

function toPosts(entries: readonly Entry[]): Post[] {
  const posts = entries.map((entry): Post => {
    const texts = [entry.content, entry.summary].map((html) => letters(html && htmlToText(html))).filter(Boolean);
    const [link, title] = [pathOf(entry.url), letters(entry.title)];
    const slug = lastPart(link);
    const file = parseWebUrl(entry.enclosures.find(({ type }) => !type?.startsWith("image"))?.url);
    const clues = {
      id: pathOf(entry.id) || (entry.id?.replace(/^(?:tag:[^:]*:|urn:uuid:)/i, "").toLowerCase() ?? ""),
      link,
      file: lastPart(file?.pathname ?? ""),
      title,
      opening: texts[0]?.slice(0, OPENING / 2) ?? "",
      slug: /^\d*$/.test(slug) ? "" : slug,
    };
    return { entry, clues, title, texts, date: dateOf(entry) };
  });
  for (const clue of CLUES) {
    for (const sharers of groupBy(posts, ({ clues }) => clues[clue]).values()) {
      if (sharers.length > 1) for (const { clues } of sharers) clues[clue] = "";
    }
  }
  return posts;
}

/** Whether `part` is `whole` or an excerpt of it. Two short texts of one length are rather a template's. */
function isExcerpt(part: string, whole: string): boolean {
  if (part.length > OPENING) return whole.includes(part.slice(0, OPENING));
  // The end of an excerpt may be a "Read more".
  const [least, ending] = [40, 10];
  if (part.length < least || whole.length <= part.length + ending) return part === whole;
  return whole.includes(part.slice(0, -ending));
}

/** Undefined where either entry has no text. */
function sameText(before: Post, after: Post): boolean | undefined {
  if (before.texts.length === 0 || after.texts.length === 0) return undefined;
  return before.texts.some((one) => after.texts.some((other) => isExcerpt(one, other) || isExcerpt(other, one)));
}

function timing(before: Post, after: Post): "same" | "shifted" | "apart" | "unknown" {
  if (before.date === undefined || after.date === undefined) return "unknown";
  const distance = Math.abs(after.date - before.date);
  if (distance < MINUTE) return "same";
  // A lost time zone, or a date that has lost its time.
  return distance < DAY ? "shifted" : "apart";
}

/** The further apart the dates, the more must agree: a feed may well post under one title or link again. */
function isSamePost(before: Post, after: Post): boolean {
  const agrees = (clue: Clue) => before.clues[clue] !== "" && before.clues[clue] === after.clues[clue];
  const [oldKey, newKey] = [keyOf(before.entry), keyOf(after.entry)];
  const site = (key: string) => parseWebUrl(key)?.host.replace(/^www\./, "");
  if (site(oldKey) && site(oldKey) === site(newKey) && pathOf(oldKey) && pathOf(oldKey) === pathOf(newKey)) return true;

  const text = sameText(before, after);
  const time = timing(before, after);
  // A slug follows from the title, and an id often from the link, so each pair counts once.
  const named = agrees("title") || (agrees("slug") && !agrees("link"));
  const located = agrees("link") || agrees("id");
  const count = [named, located, agrees("file"), text && after.clues.opening !== ""].filter(Boolean).length;
  const hasNewLink = agrees("slug") && styleOf(before.entry.url ?? "") !== styleOf(after.entry.url ?? "");
  const isNewEngine = hasNewLink || styleOf(oldKey) !== styleOf(newKey);
  if (time === "same") return count >= 1;
  if (time === "apart") return isNewEngine ? count >= 2 : count >= 3 && text !== false;
  const isContradicted = text === false && (before.title !== after.title || (time === "unknown" && !agrees("slug")));
  return isNewEngine ? count >= (isContradicted ? 2 : 1) : count >= 2 && text !== false;
}

/** The pairs of old and new entries that are one post under two keys, in the new feed's order. */
export function findRepeats(oldEntries: readonly Entry[], newEntries: readonly Entry[]): Pair[] {
  const [oldKeys, newKeys] = [new Set(oldEntries.map(keyOf)), new Set(newEntries.map(keyOf))];
  if ([...newKeys].every((key) => oldKeys.has(key))) return [];
  const gone = new Set(toPosts(oldEntries).filter(({ entry }) => !newKeys.has(keyOf(entry))));
  const come = toPosts(newEntries).filter(({ entry }) => !oldKeys.has(keyOf(entry)));
  const found = new Map<Post, Post>();

  function pairBy(oldClue: (post: Post) => string, newClue: typeof oldClue, accept: typeof isSamePost): void {
    const byClue = groupBy(gone, oldClue);
    byClue.delete("");
    for (const after of come) {
      const before = found.has(after) ? undefined : byClue.get(newClue(after))?.at(-1);
      if (!before || !accept(before, after)) continue;
      byClue.get(newClue(after))?.pop();
      gone.delete(before);
      found.set(after, before);
    }
  }

  for (const name of CLUES) {
    const clue = ({ clues }: Post) => clues[name];
    pairBy(clue, clue, isSamePost);
  }
  // What is left has no clue of its own. Its time tells it apart, shifted as the others' times are.
  for (const shift of new Set([commonestShift(found), 0])) {
    const stamp = ({ title, texts, date }: Post, by: number) =>
      date === undefined || !(title || texts[0]) ? "" : `${Math.floor((date + by) / MINUTE)} ${title || texts[0]}`;
    pairBy(
      (post) => stamp(post, shift),
      (post) => stamp(post, 0),
      (before, after) => sameText(before, after) !== false || timing(before, after) !== "same" || !isMidnight(after),
    );
  }
  return come.flatMap((after): Pair[] => {
    const before = found.get(after);
    return before ? [[before.entry, after.entry]] : [];
  });
}

/** Such a date has probably no time, so two posts of a day share it. */
const isMidnight = ({ date = 0 }: Post): boolean => date % DAY === 0;

function commonestShift(found: Map<Post, Post>): number {
  const shifts = [...found].map(([after, before]) =>
    timing(before, after) === "shifted" ? (after.date ?? 0) - (before.date ?? 0) : 0,
  );
  return [...groupBy(shifts, (shift) => shift).values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? 0;
}
