// The program, to which each file in commands/ adds its commands as it is loaded.
import { Command as Commander, type CommandOptions } from "commander";
import type { Reader } from "../reader/reader.js";
import { getReader } from "./session.js";

export class Command extends Commander {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  subcommand(name: string, description: string, options?: CommandOptions): Command {
    return this.command(name, options).description(description);
  }

  /** Ends its help with these. Each line is what follows "godwit". */
  examples(...lines: string[]): this {
    return this.addHelpText("after", `\nExamples:\n${lines.map((line) => `  godwit ${line}`).join("\n")}`);
  }

  /** As `action`, with the reader before the arguments. A command that can refuse them first calls `getReader` itself. */
  withReader<Given extends unknown[]>(work: (reader: Reader, ...given: Given) => Promise<void>): this {
    return this.action(async (...given: Given) => work(await getReader(), ...given));
  }
}

export const program = new Command("godwit");

export const command = (name: string, description: string): Command => program.subcommand(name, description);
