// Finds a search's words in a text, for the app to mark them.
import { foldCharacter } from "./characters.js";
import { foldText } from "./fold.js";
import type { Query } from "./parse.js";
import { JOINING_APOSTROPHE, signAsWord, WORD_OR_SIGN } from "./words.js";

type Range = [start: number, end: number];

const ASCII_WORD = /[0-9a-z]+/iy;

/** Where the character or ASCII word at `start` ends, with the marks that belong to it. */
function endOfUnit(text: string, start: number): number {
  let end = start;
  ASCII_WORD.lastIndex = start;
  if (ASCII_WORD.test(text)) end = ASCII_WORD.lastIndex - 1;
  do end += (text.codePointAt(end) as number) > 0xffff ? 2 : 1;
  while (end < text.length && foldCharacter(text.codePointAt(end) as number).kind === "mark");
  return end;
}

interface Word {
  word: string;
  place: Range;
}

/** The same words as `words(text)`, each with its place, and then again with those joined that an apostrophe parts. */
function locateWords(text: string): Word[][] {
  let folded = "";
  /** For each character of `folded`, where it came from. */
  const origins: Range[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOfUnit(text, start);
    folded += foldText(text.slice(start, end));
    while (origins.length < folded.length) origins.push([start, end]);
  }
  const apostrophes = new Set([...folded.matchAll(JOINING_APOSTROPHE)].map(({ index }) => index));
  const [parted, joined]: [Word[], Word[]] = [[], []];
  for (const { 0: letters, index } of folded.toLowerCase().matchAll(WORD_OR_SIGN)) {
    const [[start], [, end]] = [origins[index] as Range, origins[index + letters.length - 1] as Range];
    const word = signAsWord(letters);
    parted.push({ word, place: [start, end] });
    const before = apostrophes.has(index - 1) ? joined.pop() : undefined;
    joined.push({ word: (before?.word ?? "") + word, place: [before?.place[0] ?? start, end] });
  }
  return apostrophes.size > 0 ? [parted, joined] : [parted];
}

function placesOf({ words, prefix }: { words: string[]; prefix?: boolean }, found: Word[]): Range[] {
  const last = words.length - 1;
  return found.flatMap(({ place: [start] }, index): Range[] => {
    const isHere = words.every((word, offset) => {
      const there = found[index + offset]?.word;
      return prefix && offset === last ? there?.startsWith(word) : there === word;
    });
    return isHere ? [[start, (found[index + last] as Word).place[1]]] : [];
  });
}

/**
 * Where a query's words and phrases stand in a text, in order and never overlapping.
 * Given the `field` that the text is from, terms that name another field are left out.
 */
export function findMatches(query: Query, text: string, field?: "title" | "author" | "text"): Range[] {
  const texts = query.flat().filter((term) => term.kind === "text");
  const phrases = texts.filter((term) => !term.negated && (!field || !term.field || term.field === field));
  if (phrases.length === 0) return [];
  const places = locateWords(text).flatMap((found) => phrases.flatMap((phrase) => placesOf(phrase, found)));
  const ranges: Range[] = [];
  for (const [start, end] of places.sort(([a], [b]) => a - b)) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}
