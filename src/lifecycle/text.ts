// Compares two texts of an entry: are they the same, an edit, a rewrite, or is one a teaser of the other?
import { htmlToText } from "../formats/html-line.js";

/** A pruned entry has no `html` any more, and only the hash of it can be compared. */
export interface Written {
  title: string;
  bodyHash: string;
  enclosure: string | null;
  html?: string;
}

/** Scripts that put no space between words, so that each character has to count as one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
const PICTURE = /<img\s[^<>]{0,2000}?src=["']?([^\s"'<>]+)/gi;
/** Under so many words, a text may well be a phrase that the feed puts on everything. */
const FEW_WORDS = 10;
/** Enough to judge any text by, and a bound on the time that it takes. */
const COMPARED = 100_000;

const fileName = (url: string) =>
  url
    .replace(/[?#].*/s, "")
    .split("/")
    .findLast(Boolean) ?? "";
const pictureNames = (html: string) => [...html.matchAll(PICTURE)].map(([, url = ""]) => fileName(url)).join(" ");

const texts = new WeakMap<Written, string>();

/** Its plain text. That of a comic or a photo, which has no words, is the names of its pictures. */
export function textOf(entry: Written): string {
  const { html = "" } = entry;
  const text = texts.get(entry) ?? (htmlToText(html) || pictureNames(html));
  texts.set(entry, text);
  return text;
}

const wordsOf = (text: string): string[] =>
  text
    .slice(0, COMPARED)
    .toLowerCase()
    .replace(UNSPACED, " $& ")
    .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

export const isShort = (entry: Written): boolean => wordsOf(textOf(entry).slice(0, 500)).length < FEW_WORDS;

/** Also where neither has any. */
export const hasSameText = (a: Written, b: Written): boolean =>
  a.bodyHash === b.bodyHash || (a.html !== undefined && b.html !== undefined && textOf(a) === textOf(b));

function runsOf<Part>(parts: Part[], length: number): Set<string> {
  return new Set(parts.slice(length - 1).map((_, at) => parts.slice(at, at + length).join(" ")));
}

/** The share of the first list's runs that the second has too. */
function keptShare<Part>(before: Part[], after: Part[], longest: number): number {
  const length = Math.max(1, Math.min(longest, before.length));
  const [old, kept] = [runsOf(before, length), runsOf(after, length)];
  return old.size === 0 ? 1 : [...old].filter((run) => kept.has(run)).length / old.size;
}

/** As after a corrected spelling. Another number means another post: "Notice 4", "Notice 5". */
export function haveLikeTitles({ title: a }: Written, { title: b }: Written): boolean {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  // Only the words that differ, or "Weekly news: Leeds" would be like "Weekly news: York".
  const lettersOnlyIn = (words: string[], others: string[]) => [
    ...words.filter((word) => !others.includes(word)).join(" "),
  ];
  const isAlike = keptShare(lettersOnlyIn(one, other), lettersOnlyIn(other, one), 2) >= 0.5;
  return isAlike && `${a.match(/\d+/g)}` === `${b.match(/\d+/g)}`;
}

/** Whether less than half of the text is left. It counts runs of three words, since any two texts share single ones. */
export function isRewrite(before: Written, after: Written): boolean {
  if (!before.bodyHash && !after.bodyHash) return !haveLikeTitles(before, after);
  if (hasSameText(before, after) || !after.bodyHash) return false;
  if (before.html === undefined || after.html === undefined) return true;
  return keptShare(wordsOf(textOf(before)), wordsOf(textOf(after)), 3) < 0.5;
}

/** Whether its audio, or the picture that is nearly all of it, has another file name. */
export function hasOtherFile(a: Written, b: Written): boolean {
  if (a.enclosure && b.enclosure) return fileName(a.enclosure) !== fileName(b.enclosure);
  return hasOtherPictures(a, b) && isShort(a) && isShort(b);
}

export function hasOtherPictures(a: Written, b: Written): boolean {
  const [one, other] = [a, b].map(({ html = "" }) => pictureNames(html));
  return Boolean(one && other) && one !== other;
}

const ELLIPSIS = /…|\.\.\./;
const READ_ON = /\b(read (more|on|the)|(continue|keep) reading|appeared first|subscribe|full (story|article|post))\b/;

/** Whether `after` is the start of `before`, with at most a line that sends the reader on. */
export function isTeaser(before: Written, after: Written): boolean {
  const [whole, cut] = [wordsOf(textOf(before)), wordsOf(textOf(after))];
  const differs = cut.findIndex((word, at) => word !== whole[at]);
  const start = differs < 0 ? cut.length : differs;
  const tail = cut.slice(start);
  const marked = ELLIPSIS.test(textOf(after).slice(-250)) || READ_ON.test(tail.join(" "));
  if (start === whole.length || start < Math.min(cut.length, 2) || cut.length === 0) return false;
  // Without a mark, a text that has lost only its last lines has more likely been corrected.
  if (!marked) return tail.length <= 1 && cut.length < whole.length * 0.75;
  return tail.length <= Math.min(30, whole.length - start + 5, 3 * start);
}
