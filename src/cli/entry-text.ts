import { htmlToReadable } from "../formats/html-text.js";
import { terminalWidth, wrap } from "./table.js";

const READING_WIDTH = 100;

/** An entry's HTML as lines of text, wrapped in a terminal. */
export function textLines(html: string): string[] {
  const lines = htmlToReadable(html).replaceAll("\t", "    ").split("\n");
  return process.stdout.isTTY ? lines.flatMap((line) => wrap(line, Math.min(terminalWidth(), READING_WIDTH))) : lines;
}
