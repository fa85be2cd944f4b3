// Refreshing many feeds of 25 entries: CPU seconds, peak memory and disk, beside sfeed and Newsboat where installed.
// Usage: node bench/refresh.js [--feeds 1000] [--seed 1] [--db postgres://EMPTY_DATABASE] [--no-peers] [--rest SECONDS]
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { COMMAND, runCommand, serve } from "./support/command.js";
import { cpuOf } from "./support/cpu.js";
import { printTable, scratchFolder, startProcess } from "./support/measure.js";

const text = (value) => ({ type: "string", default: value });
const options = {
  feeds: text("1000"),
  seed: text("1"),
  db: text(""),
  rest: text("0"),
  "no-peers": { type: "boolean" },
};
const { values } = parseArgs({ options });
const [feeds, seed] = [Number(values.feeds), Number(values.seed)];
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const installed = (name) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, name)));
// As `du` and `ps` count them.
const megabytes = (folder) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 2 ** 20;

/** The best of three processes: in some, V8 makes a third slower code of feedsmith. */
async function yardstick() {
  const times = [];
  while (times.length < 3) {
    const timer = startProcess(here("support/yardstick.js"));
    times.push(await timer.call("seconds", seed, feeds).finally(timer.stop));
  }
  return Math.min(...times);
}

/** The CPU seconds of a program and all that it starts. */
async function timed(folder, ...command) {
  const env = { PATH: process.env.PATH, HOME: folder, LANG: "C.UTF-8" };
  const { stdout } = await promisify(execFile)("bash", ["-c", '"$@" >/dev/null 2>&1; times', "-", ...command], {
    cwd: folder,
    env,
  });
  const times = [
    ...stdout
      .trim()
      .split("\n")[1]
      .matchAll(/(\d+)m([\d.]+)s/g),
  ];
  return { seconds: times.reduce((sum, [, minutes, seconds]) => sum + minutes * 60 + Number(seconds), 0) };
}

function writeOpml(folder, urls) {
  const path = join(folder, "feeds.opml");
  writeFileSync(path, `<opml><body>${urls.map((url) => `<outline xmlUrl="${url}"/>`).join("")}</body></opml>`);
  return path;
}

const CONTENDERS = {
  async "godwit serve"(folder, urls) {
    if (values.db || process.platform !== "linux") return undefined;
    const database = join(folder, "godwit.db");
    await runCommand(database, "import", writeOpml(scratch, urls), "--no-refresh");
    const headers = { authorization: `Bearer ${(await runCommand(database, "user", "token", "owner")).trim()}` };
    const server = await serve(database, "--no-poll");
    return {
      goesOn: true,
      async refresh() {
        const before = cpuOf(server.pid);
        const { added, failed } = (
          await server.send({ path: "/api/v1/refresh", headers, body: { all: true, wait: true } })
        )();
        return { seconds: (cpuOf(server.pid) - before) / 1000, added, failed };
      },
      async close() {
        const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] / 1024;
        await server.stop();
        // The last to close the database empties its log.
        await runCommand(database, "feeds");
        return peak;
      },
    };
  },
  async "The library, in a running process"(folder, urls) {
    const reader = startProcess(here("support/refresh-reader.js"));
    await reader.call("open", values.db || join(folder, "godwit.db"), urls);
    return {
      refresh: () => reader.call("refresh"),
      goesOn: true,
      close: () => reader.call("close").finally(reader.stop),
    };
  },
  async "godwit refresh, each time"(folder, urls) {
    if (values.db) return undefined;
    const command = [process.execPath, "--require", here("support/peak.cjs"), COMMAND];
    const godwit = (...args) => timed(folder, ...command, "--db", "godwit.db", ...args);
    const peak = () => Math.max(...readFileSync(join(folder, "peaks"), "utf8").split("\n").map(Number));
    await godwit("import", writeOpml(scratch, urls), "--no-refresh");
    return { refresh: () => godwit("refresh", "--all"), close: peak };
  },
  async "sfeed, with ETags"(folder, urls) {
    if (values["no-peers"] || !installed("sfeed_update")) return undefined;
    const fetch = 'fetch() { curl -sf --etag-compare "$1.etag" --etag-save "$1.etag" "$2"; }';
    const list = urls.map((url, n) => `feed ${n} ${url}`).join("\n");
    writeFileSync(join(folder, "sfeedrc"), `sfeedpath="${folder}/feeds"\n${fetch}\nfeeds() {\n${list}\n}\n`);
    return { refresh: () => timed(folder, "sfeed_update", join(folder, "sfeedrc")) };
  },
  async Newsboat(folder, urls) {
    if (values["no-peers"] || !installed("newsboat")) return undefined;
    writeFileSync(join(folder, "urls"), `${urls.join("\n")}\n`);
    writeFileSync(join(folder, "config"), "reload-threads 8\n");
    return { refresh: () => timed(folder, "newsboat", "-u", "urls", "-c", "cache.db", "-C", "config", "-x", "reload") };
  },
};

const stick = await yardstick();
const server = startProcess(here("support/refresh-server.js"));
const origins = await server.call("listen");
const urls = Array.from({ length: feeds }, (_, n) => `${origins[n % origins.length]}/${n}`);
const cell = (seconds) => `${seconds.toFixed(2)} s (${(seconds / stick).toFixed(2)})`;
const rows = [["CPU seconds (yardsticks)", "First refresh", "One new entry each", "All 304", "Peak memory", "Disk"]];
const scratch = scratchFolder();
let bytes = 0;

for (const [name, start] of Object.entries(CONTENDERS)) {
  const folder = join(scratch, String(rows.length));
  mkdirSync(folder, { recursive: true });
  const contender = await start(folder, urls);
  if (!contender) continue;
  const row = [name];
  async function refresh(expected) {
    const { seconds, added = expected, failed = 0 } = await contender.refresh();
    if (added !== expected || failed > 0) throw new Error(`${name} added ${added} of ${expected}; ${failed} failed.`);
    return seconds;
  }
  bytes = await server.call("publish", seed, feeds, 0);
  row.push(cell(await refresh(feeds * 25)));
  await server.call("publish", seed, feeds, 1);
  if (contender.goesOn) await sleep(Number(values.rest) * 1000);
  row.push(cell(await refresh(feeds)));
  // In a process that goes on, the median of nine: during the first three, V8 is still compiling this path.
  const unchanged = [];
  while (unchanged.length < (contender.goesOn ? 9 : 1)) unchanged.push(await refresh(0));
  row.push(cell(unchanged.sort((a, b) => a - b)[unchanged.length >> 1]));
  const memory = await contender.close?.();
  rows.push([
    ...row,
    memory && `${memory.toFixed(0)} MB`,
    values.db && memory ? "" : `${megabytes(folder).toFixed(0)} MB`,
  ]);
}
rows.push([
  "Target",
  cell(4.4 * stick),
  cell(1.6 * stick),
  cell(0.13 * stick),
  "250 MB",
  `${(0.14 * feeds).toFixed(0)} MB`,
]);
printTable(
  `Refreshing ${feeds} feeds (${(bytes / 1e6).toFixed(0)} MB). The yardstick, feedsmith parsing them, is ${stick.toFixed(2)} s.`,
  rows,
);
server.stop();
