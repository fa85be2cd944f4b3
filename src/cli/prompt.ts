import { createInterface } from "node:readline";
import { GodwitError } from "../errors.js";
import { write } from "./output.js";
import { isInteractive } from "./session.js";

/** Asks until one of the choices, or its start, is typed. Enter alone, Ctrl-C and Ctrl-D give no choice. */
export async function choose<Choice extends string>(question: string, choices: Choice[]): Promise<Choice | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: `${question} ` });
  try {
    terminal.prompt();
    for await (const line of terminal) {
      const typed = line.trim().toLowerCase();
      if (!typed) return undefined;
      const matches = choices.filter((choice) => choice.startsWith(typed));
      if (matches.length === 1) return matches[0];
      terminal.prompt();
    }
    process.stdout.write("\n");
    return undefined;
  } finally {
    terminal.close();
  }
}

export const YES = ["-y, --yes", "do not ask first on a terminal"] as const;

/** On a terminal and without `--yes`, asks before what cannot be undone, and throws unless the answer is yes. */
export async function confirm({ yes }: { yes?: boolean }, warning: string): Promise<void> {
  if (yes || !isInteractive()) return;
  write([warning]);
  if ((await choose("Go ahead? [y/N]", ["yes", "no"])) !== "yes")
    throw new GodwitError("cancelled", "Nothing was changed.");
}
