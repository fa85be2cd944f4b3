// The words by which a text is found, alike in both engines' indexes, in rules and offline.
import { foldText } from "./fold.js";

const LETTER = "0-9A-Za-z\\u0080-\\uffff";

/** The signs of C++ and C#, which count as a word after their letter. "#" after a longer word is a link's fragment. */
const SIGN = `\\+\\+(?<=[a-z]..)|#(?<=(?<![${LETTER}])[a-z].)(?![a-z])`;
const SIGNS = new RegExp(SIGN, "gi");
const WORD = new RegExp(`[${LETTER}]+`, "g");

/** Finds the words of folded, lower-case text. */
export const WORD_OR_SIGN = new RegExp(`[${LETTER}]+|${SIGN}`, "g");

/** SQLite's tokenizer drops ASCII's signs, so these stand in for them. No folded text holds them. */
export const signAsWord = (word: string): string => (word === "++" ? "‡" : word === "#" ? "†" : word);

/** A word that no search has, so that no phrase reaches across it. */
export const BREAK = "§";

function withSigns(folded: string): string {
  if (!folded.includes("++") && !folded.includes("#")) return folded;
  return folded.replace(SIGNS, (sign) => ` ${signAsWord(sign)} `);
}

/** Splits what `indexedText` gives as SQLite's tokenizer does. */
export const tokenize = (indexed: string): string[] => indexed.toLowerCase().match(WORD) ?? [];

/** Finds a word that begins so in what `indexedText` gives, once that is in lower case. */
export const wordStarting = (prefix: string): RegExp => new RegExp(`(?<![${LETTER}])${prefix}`);

/** A text's words, in order. An apostrophe parts two words, so that "godwit" is in "godwit's". */
export const words = (text: string): string[] => tokenize(withSigns(foldText(text)));

/** An apostrophe that people leave out. Not that of she'll, we'd, we're or d'une, which would become other words. */
export const JOINING_APOSTROPHE = new RegExp(
  `'(?<=[${LETTER}]')(?=[${LETTER}])(?!(?:ll|d|re|LL|D|RE)(?![${LETTER}]))(?!(?<=(?<![${LETTER}])[dlDL]')[a-z])`,
  "g",
);

/** How many words on each side of a joined word a phrase may have. */
const CONTEXT = 3;

/** A letter, a digit or an apostrophe. */
const isInWord = (code: number) =>
  code >= 0x80 || code === 0x27 || (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);

/** Walks from an apostrophe to the far end of its word, and of `CONTEXT` more. It never passes `limit`. */
function edgeOfContext(text: string, from: number, step: 1 | -1, limit: number): number {
  let at = from;
  const skip = (inWord: boolean) => {
    while (at !== limit && isInWord(text.charCodeAt(step > 0 ? at : at - 1)) === inWord) at += step;
  };
  skip(true);
  for (let count = 0; count < CONTEXT; count++) {
    skip(false);
    skip(true);
  }
  return at;
}

/**
 * A text as it goes into the index. Words with an apostrophe follow once more without it, amid their neighbours,
 * so that both `"eugene o'neill"` and `"eugene oneill"` are found.
 */
export function indexedText(text: string): string {
  const folded = withSigns(foldText(text));
  if (!folded.includes("'")) return folded;
  let joined = "";
  let end = 0;
  let wordEnd = 0;
  for (const { index } of folded.matchAll(JOINING_APOSTROPHE)) {
    if (index < wordEnd) continue;
    for (wordEnd = index; isInWord(folded.charCodeAt(wordEnd)); ) wordEnd++;
    const start = index < end ? end : edgeOfContext(folded, index, -1, end);
    if (start > end || end === 0) joined += ` ${BREAK} `;
    end = edgeOfContext(folded, index, 1, folded.length);
    joined += folded.slice(start, end);
  }
  return folded + joined.replace(JOINING_APOSTROPHE, "");
}
