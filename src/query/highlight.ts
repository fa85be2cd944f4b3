import { foldCharacter } from "./characters.js";
import { foldText, isPhraseAt } from "./fold.js";
import type { Query } from "./parse.js";

type Range = [start: number, end: number];

const ASCII_WORD = /[0-9a-z]+/iy;
const PIECE = /([0-9a-z\u0080-\uffff]+)|./gs;

/** Where the character or ASCII word at `start` ends, with the marks that belong to it. */
function endOfUnit(text: string, start: number): number {
  let end = start;
  ASCII_WORD.lastIndex = start;
  if (ASCII_WORD.test(text)) end = ASCII_WORD.lastIndex - 1;
  do end += (text.codePointAt(end) as number) > 0xffff ? 2 : 1;
  while (end < text.length && foldCharacter(text.codePointAt(end) as number).kind === "mark");
  return end;
}

/** The same words as `words(text)`, each with its place in the text. */
function locateWords(text: string): { found: string[]; places: Range[] } {
  const found: string[] = [];
  const places: Range[] = [];
  let open: Range | undefined;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOfUnit(text, start);
    for (const [, letters] of foldText(text.slice(start, end)).toLowerCase().matchAll(PIECE)) {
      if (!letters) open = undefined;
      else if (open) {
        open[1] = end;
        found[found.length - 1] += letters;
      } else {
        open = [start, end];
        places.push(open);
        found.push(letters);
      }
    }
  }
  return { found, places };
}

/**
 * Where a query's words and phrases stand in a text, in order and never overlapping.
 * Given the `field` that the text is from, terms that name another field are left out.
 */
export function findMatches(query: Query, text: string, field?: "title" | "author" | "text"): Range[] {
  const phrases = query
    .flat()
    .flatMap((term) =>
      term.kind === "text" && !term.negated && (!field || !term.field || term.field === field) ? [term.words] : [],
    );
  if (phrases.length === 0) return [];
  const { found, places } = locateWords(text);
  const ranges: Range[] = [];
  places.forEach(([start], index) => {
    for (const phrase of phrases) {
      if (!isPhraseAt(found, phrase, index)) continue;
      const [, end] = places[index + phrase.length - 1] as Range;
      const last = ranges.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else ranges.push([start, end]);
    }
  });
  return ranges;
}
