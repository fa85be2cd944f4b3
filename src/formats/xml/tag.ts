// Reads a start tag's attributes, and repairs their quotes.
import { Attributes } from "./attributes.js";

export interface StartTag {
  /** Where its name ends. */
  nameEnd: number;
  attributes: Attributes | undefined;
  selfClosing: boolean;
  /** Just past the `>`. */
  end: number;
}

/** What follows a tag's name, with its values as written. */
interface Rest {
  attributes: Attributes;
  isSound: boolean;
  /** Just past the `>`. */
  end: number;
}

/** It stands between attributes in what was copied from a web page. */
export const NO_BREAK_SPACE = 0xa0;

const WELL_QUOTED = /^<[^\s>]+(?:\s+[^\s<>="']+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*\/?>$/;

/** Reads the tag at `at` from the end of its name on, and repairs its quotes. Undefined where it does not end. */
export function readRestOfTag(text: string, at: number, nameEnd: number, limit: number): Rest | undefined {
  const rest = readAttributes(text, nameEnd, limit);
  if (!rest) return readBroken(text, at, nameEnd, limit);
  // A quote inside a value, or a lost one, leaves stray words among the attributes.
  const hasStrays = !rest.isSound && rest.attributes.names.some((name) => /["']/.test(name));
  return hasStrays ? readRequoted(text, at, nameEnd, rest.end) : rest;
}

/** Jumps over each value, which takes a third of the time of a general tokenizer. */
function readAttributes(text: string, from: number, limit: number): Rest | undefined {
  const attributes = new Attributes();
  let isSound = true;
  for (let at = from; at < limit; ) {
    let code = text.charCodeAt(at++);
    if (code === 62) return { attributes, isSound, end: at };
    if (code === NO_BREAK_SPACE) isSound = false;
    if (code <= 32 || code === 47 || code === NO_BREAK_SPACE) continue;
    const start = at - 1;
    for (code = text.charCodeAt(at); code > 32 && code !== 61 && code !== 47 && code !== 62 && at < limit; )
      code = text.charCodeAt(++at);
    attributes.names.push(text.slice(start, at));
    at = skipSpace(text, at);
    const hasValue = text.charCodeAt(at) === 61;
    if (hasValue) at = skipSpace(text, at + 1);
    code = text.charCodeAt(at);
    if (hasValue && (code === 34 || code === 39)) {
      const close = text.indexOf(code === 34 ? '"' : "'", at + 1);
      if (close < 0) return undefined;
      attributes.values.push(text.slice(at + 1, close));
      at = close + 1;
    } else {
      isSound = false;
      // In `<a b=c/>` the slash closes the tag.
      const value = hasValue ? (/^[^ \t\n>]*?(?=\/?>|[ \t\n]|$)/.exec(text.slice(at, limit))?.[0] ?? "") : "";
      attributes.values.push(value);
      at += value.length;
    }
  }
  return undefined;
}

/** Reads a tag that has HTML in a value, or that has lost a quote or its `>`. */
function readBroken(text: string, at: number, nameEnd: number, limit: number): Rest | undefined {
  const stretch = text.slice(at, limit);
  const longer = readAttributes(text, nameEnd, Math.min(at + stretch.length * 32, at + 65_536, text.length));
  if (longer && WELL_QUOTED.test(text.slice(at, longer.end))) return { ...longer, isSound: false };
  let length = stretch.lastIndexOf(">") + 1;
  const lostItsEnd = length === 0 && limit < text.length && /["']\s*\/?\s*$/.test(stretch.slice(-200));
  if (lostItsEnd) length = stretch.trimEnd().length + (stretch.trimEnd().endsWith("/") ? 1 : 0);
  return length === 0 ? undefined : readRequoted(text, at, nameEnd, Math.min(at + length, limit));
}

/** Quotes each value afresh, taking it to run up to the next attribute. */
function readRequoted(text: string, at: number, nameEnd: number, end: number): Rest {
  const parts = text
    .slice(at, end)
    .trimEnd()
    .replace(/\/?>?$/, "")
    .split(/\s(?=[\w:.-]{1,50}=["'])/)
    .map((part) =>
      part.trim().replace(/=["']?(.*?)["']?$/s, (_, value: string) => `="${value.replaceAll('"', "&quot;")}"`),
    );
  const tag = `${parts.join(" ")}>`;
  const attributes = readAttributes(tag, nameEnd - at, tag.length)?.attributes ?? new Attributes();
  return { attributes, isSound: false, end };
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) <= 32) at++;
  return at;
}
