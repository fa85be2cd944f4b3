// Makes texts comparable: Café and CAFE fold to the same word.
import { runOf } from "../scan.js";
import { foldCharacter } from "./characters.js";

const asciiUntil = runOf("^\\x80-\\uffff");

/** After this many ASCII characters in a row, searching for the next other one beats copying. */
const ASCII_RUN = 4;
const BATCH = 4096;

const SPACE = 0x20;
const BREVE = 0x306;
const CYRILLIC_I = 0x438;
const CYRILLIC_SHORT_I = 0x439;

/**
 * Folds text for a tokenizer that knows only ASCII's case and punctuation.
 * ASCII stays as it is. The rest loses case and accents, and characters of unspaced scripts become words.
 */
export function foldText(text: string): string {
  let folded = "";
  let at = 0;
  let inSingle = false;
  for (;;) {
    const start = asciiUntil(text, at);
    if (inSingle && (start > at || start === text.length)) {
      folded += " ";
      inSingle = false;
    }
    folded += text.slice(at, start);
    if (start === text.length) return folded;

    const units: number[] = [];
    let ascii = 0;
    for (at = start; at < text.length && ascii < ASCII_RUN; at++) {
      const code = text.codePointAt(at) as number;
      if (code < 0x80) {
        if (inSingle) units.push(SPACE);
        inSingle = false;
        units.push(code);
        ascii++;
        continue;
      }
      if (code === BREVE && units.at(-1) === CYRILLIC_I) units[units.length - 1] = CYRILLIC_SHORT_I;
      else if (units.length > BATCH) break;
      if (code > 0xffff) at++;
      ascii = 0;
      const fold = foldCharacter(code);
      if (inSingle && fold.kind === "plain") units.push(SPACE);
      if (fold.kind !== "mark") inSingle = fold.kind === "single";
      for (let i = 0; i < fold.text.length; i++) units.push(fold.text.charCodeAt(i));
    }
    folded += String.fromCharCode.apply(null, units);
  }
}
