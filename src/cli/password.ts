import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { GodwitError, invalid } from "../errors.js";

async function prompt(question: string, twice: boolean): Promise<string | undefined> {
  // Readline edits the line as usual, and its echo goes nowhere.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  const typed = lines[Symbol.asyncIterator]();
  const ask = async (text: string): Promise<string> => {
    process.stderr.write(text);
    const { value, done } = await typed.next();
    process.stderr.write("\n");
    if (done) throw new GodwitError("cancelled", "Cancelled. Nothing was changed.");
    return value;
  };
  try {
    const password = await ask(question);
    if (twice && password && password !== (await ask("Again: "))) {
      throw new GodwitError("passwords-differ", "The two passwords differ. Nothing was changed.");
    }
    return password || undefined;
  } finally {
    lines.close();
  }
}

/**
 * From a hidden prompt on a terminal, else the first line of standard input, if it starts within `patience`.
 * A password that `isNew` is typed twice.
 */
export async function readPassword(
  question: string,
  { isNew = false, patience = 0 } = {},
): Promise<string | undefined> {
  if (process.stdin.isTTY) return prompt(question, isNew);
  const lines = createInterface({ input: process.stdin });
  const timer = patience && setTimeout(() => lines.close(), patience);
  process.stdin.once("data", () => clearTimeout(timer));
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  clearTimeout(timer);
  process.stdin.destroy();
  // PowerShell and Notepad start their text with a byte order mark.
  return value.replace(/^\ufeff/, "") || undefined;
}

/** Refuses a secret that was asked for and not given. */
export function required(name: string, secret: string | undefined): string {
  if (!secret) throw invalid(`No ${name} was given. Type it at the prompt, or send it to standard input.`);
  return secret;
}
