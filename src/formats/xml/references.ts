// Decodes the references of well-formed XML, which is quicker than asking HTML's table of two thousand.

const [HASH, SEMICOLON] = [35, 59];
const NUMBERED = /&#(\d{1,5}|x[\da-fA-F]{1,5});/y;

/**
 * Decodes XML's own five entities and the character references that need no repair. Gives undefined where the text
 * has any other `&`.
 */
export function decodeSound(written: string): string | undefined {
  let text = "";
  let from = 0;
  for (let at = written.indexOf("&"); at >= 0; at = written.indexOf("&", from)) {
    const first = written.charCodeAt(at + 1);
    let character: string | undefined;
    let length = 4;
    // Nine in ten are "&lt;" or "&gt;".
    if (written.charCodeAt(at + 2) === 116 && written.charCodeAt(at + 3) === SEMICOLON) {
      character = first === 108 ? "<" : first === 103 ? ">" : undefined;
    } else if (first === HASH) {
      NUMBERED.lastIndex = at;
      character = numbered(Number(`0${NUMBERED.exec(written)?.[1]}`));
      length = NUMBERED.lastIndex - at;
    } else {
      const name = first === 113 ? "&quot;" : written.charCodeAt(at + 2) === 109 ? "&amp;" : "&apos;";
      if (written.startsWith(name, at)) character = name === "&quot;" ? '"' : name === "&amp;" ? "&" : "'";
      length = name.length;
    }
    if (character === undefined) return undefined;
    text += written.slice(from, at) + character;
    from = at + length;
  }
  return text + written.slice(from);
}

/** Undefined for a control, a byte of windows-1252 or half of an emoji. */
function numbered(code: number): string | undefined {
  const isSound =
    code === 9 || code === 10 || code === 13 || (code >= 32 && code < 127) || (code >= 160 && code < 0xd800);
  return isSound ? String.fromCharCode(code) : undefined;
}
