// All that the command prints passes through here, so that no text can steer the terminal or show a password.

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof STYLES;
export type Span = string | { text: string; style?: Style };
/** One line of output. Line breaks within its text become spaces. */
export type Line = Span | Span[];

const PRINTABLE_ASCII = /^[ -~]*$/;
const BREAKS = /[\t\n\v\f\r\u2028\u2029]+/g;
const CONTROLS = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const CONTROLS_BUT_LAYOUT = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

export const styled = (style: Style | undefined, text: string): Span => ({ text, style });

/** Text for one line: no control characters, and none that turn the direction of writing. */
export const plain = (text: string): string =>
  PRINTABLE_ASCII.test(text) ? text : text.replace(BREAKS, " ").replace(CONTROLS, "");

export const isFancy = (stream: { isTTY?: boolean }): boolean => stream.isTTY === true && process.env.TERM !== "dumb";

function render(lines: Line[], stream: { isTTY?: boolean }): string {
  const colour = isFancy(stream) && !process.env.NO_COLOR;
  const span = (part: Span) => {
    if (typeof part === "string") return plain(part);
    return colour && part.style ? `\x1b[${STYLES[part.style]}m${plain(part.text)}\x1b[0m` : plain(part.text);
  };
  return lines.map((line) => `${Array.isArray(line) ? line.map(span).join("") : span(line)}\n`).join("");
}

/** To standard output. A command's result goes through `print`. */
export function write(lines: Line[]): void {
  if (lines.length) process.stdout.write(render(lines, process.stdout));
}

/** A remark beside the result, to standard error. */
export function remark(...lines: Line[]): void {
  process.stderr.write(render(lines, process.stderr));
}

/** A failure, as one line on standard error. */
export function complain(message: string): void {
  remark([styled("red", "godwit: "), withoutPasswords(message).trim()]);
}

export function writeJson(value: unknown): void {
  writeDocument(JSON.stringify(value ?? null, null, 2), "json");
}

/** A JSON array that may be too long to hold at once. */
export async function writeJsonList(pages: AsyncIterable<unknown[]>): Promise<void> {
  let opening = "[";
  for await (const page of pages) {
    if (!page.length) continue;
    const items = escapeControls(JSON.stringify(page, null, 2).slice(1, -2), "json");
    const closed = await new Promise((resolve) => process.stdout.write(opening + items, resolve));
    if (closed) return;
    opening = ",";
  }
  process.stdout.write(opening === "[" ? "[]\n" : "\n]\n");
}

/** A whole document to standard output, with its control characters as that format's escapes. */
export function writeDocument(text: string, syntax: "json" | "xml"): void {
  process.stdout.write(escapeControls(text.endsWith("\n") ? text : `${text}\n`, syntax));
}

function escapeControls(text: string, syntax: "json" | "xml"): string {
  const escaped = (part: string, spell: (hex: string) => string) =>
    part.replace(CONTROLS_BUT_LAYOUT, (character) => spell(character.charCodeAt(0).toString(16)));
  if (syntax === "json") return escaped(text, (hex) => `\\u${hex.padStart(4, "0")}`);
  // A reference means nothing inside CDATA, so the section is closed around it.
  const sections = text.replace(/<!\[CDATA\[.*?\]\]>/gs, (part) => escaped(part, (hex) => `]]>&#x${hex};<![CDATA[`));
  return escaped(sections, (hex) => `&#x${hex};`);
}

/** Messages quote what was typed, which may be a URL with a password, even one too broken to parse. */
export function withoutPasswords(message: string): string {
  let text = message;
  for (const typed of [...process.argv.slice(2), process.env.GODWIT_DB ?? ""]) {
    const password = /:(.+)@/s.exec(typed.replace(/^[^@]*?:\/\//, ""))?.[1];
    if (password) text = text.replaceAll(`:${password}@`, ":***@");
  }
  return text.replace(/(:\/\/[^\s/:]*:)[^\s/]+@/g, "$1***@").replace(/([?&]password=)[^\s&'"]+/gi, "$1***");
}

/** `| head` closes the pipe early. The command still finishes its work, as it does when its log's disk is full. */
export function ignoreClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE" && stream === process.stdout) throw error;
    });
  }
}
