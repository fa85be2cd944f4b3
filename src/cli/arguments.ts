import { readFile, writeFile } from "node:fs/promises";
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
export function feedRef(text: string): FeedRef {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  // A title would be taken for a host's name.
  if (/[.:/]/.test(text)) return text;
  throw usageError(`"${text}" is not a feed's id or URL. To list them: godwit feeds`);
}

export const FEED = "a subscription's id or URL";

/** Whether FILE|URL is a URL. It needs its scheme, or a mistyped file name would be looked up as a host. */
export const isUrl = (source: string): boolean => /^([a-z][a-z\d+.-]+:\/\/|feed:)/i.test(source);

const systemReason = (error: unknown) =>
  getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);

/** The bytes of a file, or of standard input for "-". */
export async function readInput(file: string): Promise<Uint8Array> {
  try {
    return file === "-" ? Buffer.concat(await process.stdin.toArray()) : await readFile(file);
  } catch (cause) {
    throw new GodwitError("unreadable-file", `Cannot read ${file}: ${systemReason(cause)}.`, { cause });
  }
}

export async function writeOutput(file: string, data: string | Uint8Array, mode?: number): Promise<void> {
  try {
    await writeFile(file, data, { mode });
  } catch (cause) {
    throw new GodwitError("unwritable-file", `Cannot write ${file}: ${systemReason(cause)}.`, { cause });
  }
}
