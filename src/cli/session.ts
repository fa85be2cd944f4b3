// What the global options decide for the one command that a process runs: its reader, and how its result is printed.
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { GodwitError, invalid } from "../errors.js";
import type { Reader } from "../reader/reader.js";
import { type Line, remark, write, writeDocument, writeJson } from "./output.js";
import { type Column, table } from "./table.js";

/** Filled in before the command's action runs. */
export const globalOptions: { db?: string; user?: string; json?: boolean } = {};

/** Whether there is somebody to answer a question. */
export const isInteractive = (): boolean =>
  !globalOptions.json && process.stdin.isTTY === true && process.stdout.isTTY === true;

function dataFolder(): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  if (XDG_DATA_HOME && isAbsolute(XDG_DATA_HOME)) return XDG_DATA_HOME;
  if (process.platform === "win32") return LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return join(homedir(), process.platform === "darwin" ? "Library/Application Support" : ".local/share");
}

/** The database's path or URL. Asking for the default one makes its folder. */
export function database(): string {
  const named = globalOptions.db ?? (process.env.GODWIT_DB || undefined);
  if (named === "") throw invalid("--db is empty. Give a path or a postgres:// URL.");
  // A shell leaves the tilde of --db=~/feeds.db as it is.
  if (named) return named.replace(/^~(?=[/\\])/, homedir);
  const folder = join(dataFolder(), "godwit");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, "godwit.db");
}

let reader: Reader | undefined;

/** The reader of `--db` and `--user`. It is opened once, and closed when the command's action ends. */
export async function getReader(): Promise<Reader> {
  const { openReader } = await import("../reader/open.js");
  reader ??= await openReader({ database: database(), user: globalOptions.user });
  return reader;
}

/** For commands that copy data out. With a mistyped path they would make an empty database, and copy that. */
export function existingReader(): Promise<Reader> {
  const path = database();
  if (path.includes("://") || existsSync(path)) return getReader();
  throw new GodwitError("not-found", `There is no database at ${path}.`);
}

export const closeReader = () => reader?.close();

/** Prints the command's result, once: `value` with `--json`, else the lines. */
export function print(value: unknown, lines: Line[] | (() => Line[])): void {
  if (globalOptions.json) writeJson(value);
  else write(typeof lines === "function" ? lines() : lines);
}

/** Prints a result that is a list, and remarks `none` if it is empty. */
export function printTable<Row>(rows: Row[], none: string, columns: Column<Row>[]): void {
  print(rows, table(rows, columns));
  if (rows.length === 0) remark(none);
}

/** Prints a document as it is, or with `--json` the value that holds it. */
export function printDocument(value: unknown, text: string, syntax: "json" | "xml"): void {
  if (globalOptions.json) writeJson(value);
  else writeDocument(text, syntax);
}
