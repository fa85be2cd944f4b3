import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandPath } from "../support/command.js";
import { scratchFolder } from "../support/reader.js";

test("a module that was built for another Node gets an error that says how to rebuild it", () => {
  const folder = scratchFolder();
  const preload = join(folder, "other-node.cjs");
  const error = 'Object.assign(new Error("compiled against NODE_MODULE_VERSION 108"), { code: "ERR_DLOPEN_FAILED" })';
  writeFileSync(preload, `process.dlopen = () => { throw ${error}; };`);
  const args = ["--require", preload, commandPath, "--db", join(folder, "godwit.db"), "feeds"];
  expect(() => execFileSync(process.execPath, args, { stdio: "pipe" })).toThrow(
    /Run `npm rebuild better-sqlite3` in \//,
  );
});
