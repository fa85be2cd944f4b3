import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Command } from "commander";
import { GodwitError, invalid } from "../errors.js";
import type { Reader } from "../reader/reader.js";
import { type Line, write, writeDocument, writeJson, writeJsonList } from "./output.js";

function dataFolder(): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  if (XDG_DATA_HOME && isAbsolute(XDG_DATA_HOME)) return XDG_DATA_HOME;
  if (process.platform === "win32") return LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return join(homedir(), process.platform === "darwin" ? "Library/Application Support" : ".local/share");
}

/** What every command is given: the global options, the reader, and the way to print its result. */
export class Session {
  readonly #program: Command;
  readonly #opened: Reader[] = [];
  #reader?: Promise<Reader>;
  #printed = false;

  constructor(program: Command) {
    this.#program = program;
  }

  get json(): boolean {
    return this.#program.getOptionValue("json") === true;
  }

  /** Whether there is somebody to answer a question. */
  get interactive(): boolean {
    return !this.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
  }

  /** The database's path or URL. Asking for the default one makes its folder. */
  database(): string {
    const named: string | undefined = this.#program.getOptionValue("db") ?? (process.env.GODWIT_DB || undefined);
    if (named === "") throw invalid("--db is empty. Give a path or a postgres:// URL.");
    // A shell leaves the tilde of --db=~/feeds.db as it is.
    if (named) return named.replace(/^~(?=[/\\])/, homedir);
    const folder = join(dataFolder(), "godwit");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return join(folder, "godwit.db");
  }

  /** The reader of `--db` and `--user`. It is opened once, and closed when the command's action ends. */
  reader(): Promise<Reader> {
    this.#reader ??= this.#open(this.database(), this.#program.getOptionValue("user"));
    return this.#reader;
  }

  /** For commands that copy data out. With a mistyped path they would make an empty database, and copy that. */
  existingReader(): Promise<Reader> {
    const database = this.database();
    if (database.includes("://") || existsSync(database)) return this.reader();
    throw new GodwitError("not-found", `There is no database at ${database}.`);
  }

  /** A reader that stores nothing, for commands that only fetch. */
  scratchReader(): Promise<Reader> {
    return this.#open(":memory:");
  }

  async #open(database: string, user?: string): Promise<Reader> {
    const { openReader } = await import("../reader/open.js");
    const reader = await openReader({ database, user });
    this.#opened.push(reader);
    return reader;
  }

  /** Prints the command's result, once: `value` with `--json`, else the lines. */
  print(value: unknown, lines: Line[] | (() => Line[])): void {
    this.#printed = true;
    if (this.json) writeJson(value);
    else write(typeof lines === "function" ? lines() : lines);
  }

  /** Prints a JSON array that may be too long to hold at once. */
  async printList(pages: AsyncIterable<unknown[]>): Promise<void> {
    this.#printed = true;
    await writeJsonList(pages);
  }

  /** Prints a document as it is, or with `--json` the value that holds it. */
  printDocument(value: unknown, text: string, syntax: "json" | "xml"): void {
    if (this.json) this.print(value, []);
    else writeDocument(text, syntax);
  }

  /** With `--json`, a command that had nothing to print still gives a value. */
  finish(): void {
    if (!this.#printed) this.print({}, []);
  }

  async close(): Promise<void> {
    for (const reader of this.#opened.splice(0)) await reader.close();
  }
}
