// What changed between an entry's versions, as text. Loaded late, with the diff library.
import { diffArrays } from "diff";
import { inert } from "../data/html.js";

export interface Change {
  value: string;
  added?: boolean;
  removed?: boolean;
}

/** Milliseconds for all of an entry's edits. Comparing two unlike texts takes the square of their length. */
const PATIENCE = 1000;
/** The characters that are shown on each side of a change. */
const CONTEXT = 120;
/** A word, or any other character: Chinese and Japanese have no spaces between their words. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+|./gsu;

/** The words of safe HTML, with a line for each block. */
function textOf(html: string): string {
  const { content } = inert(html);
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode())
    node.nodeValue = node.nodeValue?.replace(/\s+/g, " ") ?? "";
  for (const block of content.querySelectorAll(
    "p, div, li, br, tr, pre, blockquote, figcaption, h1, h2, h3, h4, h5, h6",
  )) {
    block.before("\n");
    block.after("\n");
  }
  for (const cell of content.querySelectorAll("td, th")) cell.after(" ");
  return (content.textContent ?? "").replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " ")).trim();
}

/** Joins changes that only a space parts, so that a rewritten phrase reads as one. */
function asPhrases(changes: Change[]): Change[] {
  const phrases: Change[] = [];
  let [gone, come] = ["", ""];
  const endPhrase = () => {
    if (gone) phrases.push({ value: gone, removed: true });
    if (come) phrases.push({ value: come, added: true });
    [gone, come] = ["", ""];
  };
  for (const [index, { value, added, removed }] of changes.entries()) {
    if (added || removed || (value === " " && gone && come && index < changes.length - 1)) {
      if (!added) gone += value;
      if (!removed) come += value;
    } else {
      endPhrase();
      phrases.push({ value });
    }
  }
  endPhrase();
  return phrases;
}

/** Leaves out the middle of a long stretch that has not changed. */
function shortened(change: Change, index: number, all: Change[]): Change {
  const { value } = change;
  if (change.added || change.removed || value.length < 3 * CONTEXT) return change;
  const start = index === 0 ? "" : value.slice(0, CONTEXT).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, "");
  const end = index === all.length - 1 ? "" : value.slice(-CONTEXT).replace(/^\S{0,30}\s|^[\udc00-\udfff]/, "");
  return { value: `${start} … ${end}` };
}

/** Word by word. Where that takes too long, line by line, and failing that the one text in place of the other. */
function compare(before: string, after: string, timeout: number): Change[] {
  if (before === after) return [];
  const by = (token: RegExp) =>
    diffArrays(before.match(token) ?? [], after.match(token) ?? [], { timeout: timeout / 2 })?.map((change) => ({
      ...change,
      value: change.value.join(""),
    }));
  const whole = [
    { value: before, removed: true },
    { value: after, added: true },
  ];
  return asPhrases(by(WORD) ?? by(/.+|\n/g) ?? whole).map(shortened);
}

/** For each version but the first, how it differs from the one before. A part that is the same is empty. */
export function editsBetween(versions: { title: string; html: string; seenAt: string }[]) {
  const timeout = PATIENCE / versions.length;
  const texts = versions.map(({ html }) => textOf(html));
  return versions.slice(1).map(({ title, seenAt }, before) => ({
    seenAt,
    title: compare(versions[before]?.title ?? "", title, timeout),
    text: compare(texts[before] ?? "", texts[before + 1] ?? "", timeout),
  }));
}
