// Text as its author typed it: with lines, addresses that are links, and a direction.
import { escapeHtml } from "../escape.js";

/** What a line break in the source means: nothing, as in HTML; a new line; or, in plain text, most likely one. */
export type Lines = "flow" | "kept" | "typed";

const ADDRESS = /(?<![\w/=@.-])((?:https?:\/\/|www\.(?=[\w-]+\.\w))[^\s<>"“”«»\u3000-\u303f\uff00-\uffef]+)/i;
/** A line at least this long may have been broken only to fit an editor's window. */
const WRAPPED = 55;

/** An address without the punctuation of the sentence around it. */
function trimmed(address: string): string {
  let unopened = address.split(/[)\]]/).length - address.split(/[([]/).length;
  let end = address.length;
  const isOutside = (last: string) => /[.,;:!?'’*،]/.test(last) || (/[)\]]/.test(last) && unopened-- > 0);
  while (isOutside(address.charAt(end - 1))) end--;
  return address.slice(0, end);
}

function withLinks(text: string): string {
  const parts = text.split(ADDRESS).map((part, index) => {
    // An excerpt may end in the middle of an address.
    if (index % 2 === 0 || /(?:…|\.\.\.)$/.test(part)) return escapeHtml(part);
    const address = escapeHtml(trimmed(part));
    const href = /^www/i.test(address) ? `https://${address}` : address;
    return `<a href="${href}">${address}</a>${escapeHtml(part).slice(address.length)}`;
  });
  return parts.join("");
}

function isWrapped(line: string, next: string): boolean {
  if (!line.trim() || /^\s*(?:https?:|www\.)/i.test(next)) return false;
  const goesOn = /^\s*\p{Ll}/u.test(next);
  if (line.length < WRAPPED) return goesOn && /^\s\s/.test(next);
  return goesOn || (line.length < 2 * WRAPPED && /\s\p{Ll}+,? ?$/u.test(line) && /^\s*\p{L}+[\s,.]/u.test(next));
}

/** A text node as HTML. */
export function textAsHtml(text: string, lines: Lines, linked: boolean): string {
  const asHtml = linked ? withLinks : escapeHtml;
  if (lines === "flow" || (lines === "typed" && !text.trim() && !/\n\s*\n/.test(text))) return asHtml(text);
  const all = text.split(/\r\n?|\n/);
  const parts = all.map((line, index) => {
    const next = all[index + 1];
    const html = asHtml(
      lines === "kept" && index > 0 ? line.replace(/^ +/, (indent) => "\u00a0".repeat(indent.length)) : line,
    );
    // One empty line is enough.
    if (next === undefined || (index > 1 && !line.trim() && !all[index - 1]?.trim())) return html;
    return html + (lines === "typed" && isWrapped(line, next) ? "\n" : "<br>\n");
  });
  return parts.join("");
}

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** How many words run each way. */
export interface Words {
  rtl: number;
  ltr: number;
}

export function countWords(text: string, words: Words): void {
  for (const [word] of text.matchAll(/https?:\S+|[\p{L}\p{M}]+/gu)) {
    if (!word.includes(":")) words[RIGHT_TO_LEFT.test(word) ? "rtl" : "ltr"]++;
  }
}

/**
 * Browsers go by the first letter, which is wrong for an Arabic sentence that starts with "Android". Text in such
 * scripts is full of Latin names, so well under half of its words is enough, and in a right-to-left entry one is.
 */
export function directionOf({ rtl, ltr }: Words, inRightToLeft: boolean): "rtl" | "ltr" | undefined {
  if (rtl > 0 && (inRightToLeft || rtl >= 0.35 * (rtl + ltr))) return "rtl";
  return ltr > 0 ? "ltr" : undefined;
}
