import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { GodwitError, messageOf } from "../errors.js";
import type { FeedRef } from "../reader/types.js";

/** For `addHelpText("after", …)`. Each line is what follows "godwit". */
export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  godwit ${line}`).join("\n")}`;

/** Wrong usage: exit status 2. */
export const usageError = (message: string): GodwitError => new GodwitError("invalid-argument", message);

/** Reads an id or a count. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw usageError(`"${text}" is not a whole number.`);
  return Number(text);
}

/** Reads FEED: an id or a URL. */
export const feedRef = (text: string): FeedRef => (/^\d{1,15}$/.test(text) ? Number(text) : text);

/** The bytes of a file, or of standard input for "-". */
export async function readInput(file: string): Promise<Uint8Array> {
  try {
    return file === "-" ? await buffer(process.stdin) : await readFile(file);
  } catch (cause) {
    const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(cause);
    throw new GodwitError("unreadable-file", `Cannot read ${file}: ${reason}.`, { cause });
  }
}
