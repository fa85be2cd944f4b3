import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Whether a suite can run. What it lacks is said loudly, and is a failure in CI. */
export function available(name, present) {
  if (present) return true;
  if (process.env.CI === "true") throw new Error(`${name} is not installed, and CI runs every suite.`);
  process.stderr.write(`\n!!! SKIPPED: the tests that need ${name}, which is not installed. !!!\n\n`);
  return false;
}

/** The path of a program that npm cannot bring, for `describe.skipIf(!path)`. */
export function findProgram(names, extraFolders = []) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...extraFolders];
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return available(names[0], path) ? path : undefined;
}
