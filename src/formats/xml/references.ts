const PIECE = 16_384;
/** As in `&#x02019;`. */
const LONGEST_REFERENCE = 10;
const AMPERSAND = 38;
const SEMICOLON = 59;

// Escaped HTML has a reference every few words. Rewriting them in place takes half the time of joining strings.
const bytes = Buffer.alloc(2 * (PIECE + 3));
const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const unit = (index: number): number => view.getUint16(2 * index, true);
const pair = (index: number): number => view.getInt32(2 * index, true);
const setUnit = (index: number, code: number): void => view.setUint16(2 * index, code, true);

/**
 * Decodes XML's own five entities and the character references that need no repair. Gives undefined where the text
 * has any other `&`.
 */
export function decodeSound(written: string): string | undefined {
  if (written.length <= PIECE) return decodePiece(written);
  let text = "";
  for (let start = 0, end = 0; start < written.length; start = end) {
    end = start + PIECE - LONGEST_REFERENCE;
    // A piece ends before an "&", or where none is near enough to be cut.
    const next = written.slice(end, end + LONGEST_REFERENCE).indexOf("&");
    end += next < 0 ? LONGEST_REFERENCE : next;
    const piece = decodePiece(written.slice(start, end));
    if (piece === undefined) return undefined;
    text += piece;
  }
  return text;
}

function decodePiece(written: string): string | undefined {
  const { length } = written;
  bytes.write(written, "utf16le");
  // This ends the loops below, which so need no test for the end.
  setUnit(length, AMPERSAND);
  for (let from = 0, to = 0; ; ) {
    // Two characters a step.
    for (let two = pair(from); (two & 0xffff) !== AMPERSAND && two >>> 16 !== AMPERSAND; two = pair(from)) {
      view.setInt32(2 * to, two, true);
      from += 2;
      to += 2;
    }
    if (unit(from) !== AMPERSAND) setUnit(to++, unit(from++));
    from++;
    if (from > length) return bytes.toString("utf16le", 0, 2 * to);
    const first = unit(from);
    // Nine in ten are "lt;" or "gt;".
    if (unit(from + 1) === 116 && unit(from + 2) === SEMICOLON && (first === 108 || first === 103)) {
      setUnit(to++, first === 108 ? 60 : 62);
      from += 3;
      continue;
    }
    let end = from;
    for (; unit(end) !== SEMICOLON; end++) if (end === length || end - from > LONGEST_REFERENCE - 3) return undefined;
    const code = first === 35 ? numbered(from + 1, end) : named(from, end);
    if (code === 0) return undefined;
    setUnit(to++, code);
    from = end + 1;
  }
}

/** The character of `amp`, `quot` or `apos`, or 0. */
function named(start: number, end: number): number {
  const name = unit(start) === 113 ? "quot" : end - start === 3 ? "amp" : "apos";
  for (let at = 0; at < name.length; at++) if (unit(start + at) !== name.charCodeAt(at)) return 0;
  if (end - start !== name.length) return 0;
  return name === "amp" ? AMPERSAND : name === "quot" ? 34 : 39;
}

/** The character of `8217` or `x2019`, or 0 for a control, a byte of windows-1252 or half of an emoji. */
function numbered(start: number, end: number): number {
  const base = unit(start) === 120 ? 16 : 10;
  let code = 0;
  for (let at = base === 16 ? start + 1 : start; at < end; at++) {
    const digit = unit(at) <= 57 ? unit(at) - 48 : unit(at) > 64 ? (unit(at) | 32) - 87 : -1;
    if (digit < 0 || digit >= base) return 0;
    code = code * base + digit;
  }
  return code === 9 || code === 10 || code === 13 || (code >= 32 && code < 127) || (code >= 160 && code < 0xd800)
    ? code
    : 0;
}
