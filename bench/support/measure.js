import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The CPU seconds that this process, on all its threads, spends on `work`. */
export async function cpuSeconds(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** A folder that goes when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "godwit-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a script that calls `answerCalls`, and gives a way to call its functions. */
export function startProcess(script, args = []) {
  const child = fork(script, args.map(String));
  const stop = () => child.kill();
  process.on("exit", stop);
  const ended = once(child, "exit").then(() => Promise.reject(new Error(`${script} ended early`)));
  ended.catch(() => {});
  return {
    stop,
    async call(name, ...given) {
      child.send({ name, given });
      return (await Promise.race([once(child, "message"), ended]))[0].result;
    },
  };
}

export function answerCalls(functions) {
  process.on("message", async ({ name, given }) => process.send({ result: await functions[name](...given) }));
  process.on("disconnect", () => process.exit());
}

export function printTable(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column] ?? "").length)));
  const line = (row) =>
    row.map((cell, column) => String(cell ?? "")[column ? "padStart" : "padEnd"](widths[column])).join("  ");
  console.log(`\n${title}\n${rows.map(line).join("\n")}`);
}
