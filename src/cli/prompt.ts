import { createInterface } from "node:readline";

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
