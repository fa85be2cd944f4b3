import { checkDepth } from "./limits.js";
import type { Repairs } from "./repairs.js";

/**
 * Rewrites JSON that was made by a text template: raw line breaks and bad escapes in strings, trailing commas, NaN,
 * and junk after the end. A cut-off document is closed after its last whole member or item.
 */
export function repairJson(text: string, start: number, repairs: Repairs): string {
  const pieces: string[] = [];
  const closers: string[] = [];
  let whole = { pieces: 0, closers: "" };
  let position = start;
  const marks = /["{}[\],]/g;
  marks.lastIndex = start;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const [mark] = match;
    const between = text.slice(position, match.index).trim();
    const value = between.replace(/-?Infinity|NaN|undefined/, "null");
    if (value !== between) repairs.note("bad-json", position);
    if (value) pieces.push(value);
    position = marks.lastIndex;
    if (mark === '"') {
      position = stringEnd(text, position);
      if (position < 0) break;
      const written = text.slice(match.index, position);
      const mended = mendString(written);
      if (mended !== written) repairs.note("bad-json", match.index);
      pieces.push(mended);
      marks.lastIndex = position;
      continue;
    }
    if (mark === "{" || mark === "[") {
      checkDepth(closers.push(mark === "{" ? "}" : "]"));
      pieces.push(mark);
      if (closers.length === 2 && mark === "[") whole = { pieces: pieces.length, closers: "]}" };
      continue;
    }
    if (pieces.at(-1) === ",") {
      repairs.note("bad-json", match.index);
      pieces.pop();
    }
    if (mark !== ",") {
      closers.pop();
      pieces.push(mark);
    }
    if (closers.length === 0) {
      if (text.slice(position).trim()) repairs.note("junk-after-root", position);
      return pieces.join("");
    }
    // Between the feed's own members, and between its items, everything so far is whole.
    if (closers.length === 1 || (closers.length === 2 && closers[1] === "]")) {
      whole = { pieces: pieces.length, closers: closers.toReversed().join("") };
    }
    if (mark === ",") pieces.push(mark);
  }
  const lacksOnlyBrace = closers.length === 1 && pieces.at(-1) === "]" && position >= 0 && !text.slice(position).trim();
  repairs.note(lacksOnlyBrace ? "unclosed-root" : "truncated", text.length);
  return pieces.slice(0, whole.pieces).join("") + whole.closers;
}

/** Just past the quote that ends a string: the first one that is not escaped and that JSON could go on from. */
function stringEnd(text: string, start: number): number {
  const marks = /\\.|"(?=\s*(?:[:}\]]|,\s*(?:["{}[\]\d,-]|true|false|null|$)|$))/gs;
  marks.lastIndex = start;
  for (let match = marks.exec(text); match; match = marks.exec(text)) if (match[0] === '"') return marks.lastIndex;
  return -1;
}

function mendString(written: string): string {
  const inner = written.slice(1, -1).replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt'])|[^ !#-[\]-\uffff]/g, (found) => {
    if (found === "\\'") return "'";
    return found.length > 1 ? found : JSON.stringify(found).slice(1, -1);
  });
  return `"${inner}"`;
}
