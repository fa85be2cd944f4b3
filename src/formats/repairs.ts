import type { Warning } from "./model.js";

const MESSAGES = {
  "junk-before-root": "Text before the start of the feed was ignored.",
  "junk-after-root": "Text after the end of the feed was ignored.",
  "control-character": "Control characters were removed.",
  "bad-encoding": "Bytes that are not valid in the document's encoding were replaced.",
  "bare-ampersand": 'An "&" that starts no entity was read as text.',
  "undeclared-entity": "An entity that XML does not define was read as in HTML.",
  "bare-less-than": 'A "<" that starts no tag was read as text.',
  "unescaped-html": "HTML that is not escaped was read as the element's content.",
  "undeclared-prefix": "A namespace prefix is not declared, and was given its usual meaning.",
  "bad-attribute": "An attribute is not properly quoted or spaced.",
  "unclosed-element": "An element has no end tag.",
  "unclosed-section": "A CDATA section or comment is not closed.",
  "stray-end-tag": "An end tag that closes nothing was ignored.",
  "unclosed-root": "The mark that ends the document is missing.",
  truncated: "The document is cut off. An unfinished entry is left out.",
  "bad-date": "A date could not be read, and is left out.",
  "bad-json": "The JSON is not valid, and was repaired.",
  "long-base": "The base address is too long for so many relative URLs. The later ones are left as written.",
  "missing-id": "An item has no id.",
};

/** The `code` of a warning. */
export type WarningCode = keyof typeof MESSAGES;

const MOST_OF_A_KIND = 10;

/** Collects what had to be repaired in a document. */
export class Repairs {
  private readonly places = new Map<WarningCode, number[]>();

  note(code: WarningCode, offset: number): void {
    const offsets = this.places.get(code);
    if (!offsets) this.places.set(code, [offset]);
    else if (offsets.length < MOST_OF_A_KIND && !offsets.includes(offset)) offsets.push(offset);
  }

  /** In document order, with offsets into `text` turned into lines and columns. */
  toWarnings(text: string): Warning[] {
    if (this.places.size === 0) return [];
    const notes = [...this.places].flatMap(([code, offsets]) => offsets.map((offset) => ({ code, offset })));
    const placeOf = placesIn(text);
    return notes
      .sort((a, b) => a.offset - b.offset)
      .map(({ code, offset }) => ({ code, message: MESSAGES[code], ...placeOf(offset) }));
  }
}

/** Makes a function that gives the line and column of an offset. Offsets must come in order. */
export function placesIn(text: string): (offset: number) => { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");
  return (offset) => {
    for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf("\n", lineStart)) {
      line += 1;
      lineStart = lineEnd + 1;
    }
    return { line, column: offset - lineStart + 1 };
  };
}
