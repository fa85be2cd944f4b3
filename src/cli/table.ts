// Lays text out for a terminal's width: tables, wrapped lines and labels.
import { eastAsianWidth } from "get-east-asian-width";
import { type Line, plain, type Span, type Style, styled } from "./output.js";

export interface Column<Row> {
  heading: string;
  text: (row: Row) => string | number | null | undefined;
  style?: (row: Row) => Style | undefined;
  right?: boolean;
  /** May be cut to this width to fit the terminal. Nothing is cut in a pipe. */
  shrinkTo?: number;
  /** Is cut to this width in any terminal. */
  most?: number;
}

const GAP = "  ";
// Latin, Greek, Cyrillic and common punctuation: one cell each.
const NARROW = /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u0370-\u0482\u2010-\u2027]*$/;
const INVISIBLE = /^[\p{Mn}\p{Me}\p{Cf}]+$/u;
const EMOJI = /^(?:\p{Emoji_Presentation}|\p{Emoji}\ufe0f)/u;

// A flag, or a character with what attaches to it. The library string-width would add 45 ms to a command of 150.
const GLYPH = /\p{RI}{2}|.(?:[\p{Mn}\p{Me}\u1160-\u11ff]|\p{EMod}|\u200d\p{Emoji})*/gsu;

const cellsOf = (glyph: string) =>
  INVISIBLE.test(glyph) ? 0 : EMOJI.test(glyph) ? 2 : eastAsianWidth(glyph.codePointAt(0) ?? 0);

/** Each character as the eye sees it, with the cells that it takes. */
const glyphs = (text: string) => (text.match(GLYPH) ?? []).map((glyph) => [glyph, cellsOf(glyph)] as const);

/** The cells that text takes in a terminal. */
export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  return glyphs(text).reduce((width, [, cells]) => width + cells, 0);
}

/** The longest start of the text that takes no more than `width` cells. */
export function startOf(text: string, width: number): string {
  if (NARROW.test(text)) return text.slice(0, width);
  let start = "";
  let used = 0;
  for (const [glyph, cells] of glyphs(text)) {
    used += cells;
    if (used > width) break;
    start += glyph;
  }
  return start;
}

export const terminalWidth = (): number => (process.stdout.isTTY && process.stdout.columns) || Infinity;

/** No column is padded beyond this, so that one endless title does not widen every row. */
const MOST_PADDING = 120;

/** Aligned rows under their headings. A column that is empty in every row is left out. */
export function table<Row>(rows: Row[], columns: Column<Row>[], room = terminalWidth()): Line[] {
  const shown = columns
    .map((column) => {
      const texts = [column.heading, ...rows.map((row) => plain(String(column.text(row) ?? "")))];
      const widths = texts.map(widthOf);
      const widest = widths.reduce((a, b) => Math.max(a, b));
      const most = room === Infinity ? MOST_PADDING : (column.most ?? room);
      return { ...column, texts, widths, width: Math.min(widest, most) };
    })
    .filter(({ texts }) => texts.some((text, row) => row > 0 && text));

  if (!shown.length) return [];

  let excess = shown.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length) - room;
  for (; excess > 0; excess--) {
    const slack = (column: (typeof shown)[number]) => column.width - (column.shrinkTo ?? Infinity);
    const loosest = shown.reduce((a, b) => (slack(b) > slack(a) ? b : a));
    if (slack(loosest) <= 0) break;
    loosest.width--;
  }

  // Plain loops, as a command ends before V8 has made anything else quick.
  return [undefined, ...rows].map((row, index) => {
    const line: Span[] = [];
    let space = -GAP.length;
    for (let place = 0; place < shown.length; place++) {
      const column = shown[place] as (typeof shown)[number];
      let text = column.texts[index] ?? "";
      let width = column.widths[index] ?? 0;
      if (width > column.width && room !== Infinity) {
        text = `${startOf(text, column.width - 1)}…`;
        width = widthOf(text);
      }
      const padding = Math.max(0, column.width - width);
      space += GAP.length + (column.right ? padding : 0);
      if (text) {
        line.push(" ".repeat(space), styled(row === undefined ? "dim" : column.style?.(row), text));
        space = 0;
      }
      if (!column.right) space += padding;
    }
    return line;
  });
}

/** Breaks a line at spaces, keeping its indentation up to half the width. A longer word, such as a URL, stays whole. */
export function wrap(line: string, width: number): string[] {
  const indent = /^ */.exec(line)?.[0].slice(0, width / 2) ?? "";
  const lines: string[] = [];
  let current = "";
  let used = 0;
  for (const piece of line.trimEnd().match(/ *[^ ]+/g) ?? []) {
    const breaks = used > 0 && used + widthOf(piece) > width;
    if (breaks) lines.push(current);
    current = breaks ? indent + piece.trimStart() : current + piece;
    used = breaks ? widthOf(current) : used + widthOf(piece);
  }
  return [...lines, current];
}

/** A coloured label and its text. In a terminal it breaks at spaces, and goes on indented. */
export function labelled(style: Style, label: string, text: string, room = terminalWidth()): Line[] {
  const start = plain(label);
  const [first = "", ...rest] = wrap(start + plain(text), room - GAP.length);
  return [[styled(style, first.slice(0, start.length)), first.slice(start.length)], ...rest.map((line) => GAP + line)];
}
