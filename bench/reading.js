// How long readers wait: the 95th percentile of each request through HTTP, at rest and while a refresh runs.
// Usage: node bench/reading.js [--entries N] [--db postgres://URL_OF_AN_EMPTY_DATABASE] [--keep] [--samples N] [--only TEXT]
// With --keep, the SQLite file stays in the temporary folder, and the next run with --keep starts from it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { sql } from "kysely";
import { openStore } from "../dist/store/open.js";
import { FEEDS, fill } from "./reading/fill.js";
import { requestsFor } from "./reading/requests.js";
import { COMMAND, runCommand, serve } from "./support/command.js";
import { printTable, scratchFolder, startProcess } from "./support/measure.js";

const text = (fallback) => ({ type: "string", default: fallback });
const { values: options } = parseArgs({
  options: { entries: text("1000000"), samples: text("100"), only: text(""), db: text(""), keep: { type: "boolean" } },
});
const [total, samples] = [Number(options.entries), Number(options.samples)];
if (![total, samples].every(Number.isInteger) || total < 1000 || samples < 1) {
  console.error("--entries must be a whole number from 1000, and --samples one from 1.");
  process.exit(2);
}

const SLOWER_IN_REFRESH = 50;
/** A slow row gets fewer samples rather than more milliseconds than this. */
const ROW_TIME = 5000;
const folder = scratchFolder();
const database = options.db || (options.keep ? join(tmpdir(), `godwit-reading-${total}.db`) : join(folder, "feeds.db"));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Fills the database if it is empty, and points its feeds at `site`. Gives when the last seeded entry arrived. */
async function prepare(site) {
  const store = await openStore(database);
  const rows = async (query) => (await query.execute(store.db)).rows;
  const urls = (await rows(sql`select url from subscriptions`)).map(({ url }) => url);
  if (urls.length === 0) await fill(store, total);
  else if (urls.length !== FEEDS || !urls.every((url) => url.startsWith("http://127.0.0.1:"))) {
    throw new Error("The database holds feeds that this benchmark did not make. Give an empty one.");
  }
  const [last] = await rows(sql`select "arrivedAt" from entries where id = ${total}`);
  if (!last) throw new Error(`${database} is only partly filled. Delete it, and run again.`);
  await store.write([1], ({ db }) =>
    sql`update subscriptions set url = ${`${site}/`} || id, "nextPollAt" = ${Date.now() + 86_400_000},
      "polledAt" = ${Date.now()}, "leaseUntil" = null`.execute(db),
  );
  // PostgreSQL's own background work would have done this over the two years.
  if (store.dialect.name === "postgres") await rows(sql`vacuum analyze`);
  await store.close();
  return Math.floor(last.arrivedAt / 1000);
}

const site = startProcess(fileURLToPath(new URL("reading/site.js", import.meta.url)));
const filledAt = await prepare(await site.call("listen"));
// Or the first requests would compete with writing the fill to the disk.
if (process.platform !== "win32") execFileSync("sync");
const password = (await runCommand(database, "user", "token", "owner")).trim();
const server = await serve(database);
const send = ({ scheme = "Bearer ", ...rest }) =>
  server.send({ ...rest, headers: { authorization: scheme + password } });

async function percentile(share, count, work) {
  const [waits, cpus] = [[], []];
  for (const end = performance.now() + ROW_TIME; waits.length < count && performance.now() < end; ) {
    const [ran, began] = [server.busyTime(), performance.now()];
    await work();
    waits.push(performance.now() - began);
    cpus.push(server.busyTime() - ran);
  }
  const [wait, cpu] = [waits, cpus].map((times) => times.sort((a, b) => a - b)[Math.ceil(times.length * share) - 1]);
  return { wait, cpu };
}

function megabytes() {
  const kilobytes =
    process.platform === "linux"
      ? /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]
      : execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)]);
  return (Number(kilobytes) * 1024) / 1e6;
}

const rows = [["95th percentile, ms (! misses)", "At rest  ", "Target", "Refreshing  ", "Target", "CPU at rest"]];
const print = (...cells) => rows.push(cells);
const beside = (value, target) => [`${value.toFixed(1)}${target && value > target ? " !" : "  "}`, `${target ?? "-"}`];
const wanted = (name) => name.toLowerCase().includes(options.only.toLowerCase());

await send({ path: "/api/v1/entries" });
await sleep(2000);
const idleMemory = megabytes();
const all = await requestsFor(async (given) => (await send(given))(), { total, password, filledAt });
const requests = all.filter(([name]) => wanted(name));
const atRest = [];
for (const [, , next] of requests) {
  await percentile(1, Math.ceil(samples / 5), () => send(next()));
  atRest.push(await percentile(0.95, samples, () => send(next())));
}
/** Searches that read every entry, each with how long a page has to wait meanwhile. */
const scans = [];
for (const query of ["url:nowhere", "title:/z+ (q|x)$/", "category:/zz/"].filter((one) => wanted(`Scan: ${one}`))) {
  const scan = percentile(1, 1, () => send({ path: `/api/v1/entries?query=${encodeURIComponent(query)}` }));
  const meanwhile = await percentile(0.95, samples / 5, () => send({ path: "/api/v1/entries" }));
  scans.push({ query, meanwhile, ...(await scan) });
}
const busyMemory = megabytes();
const wholeProcess = (args) => percentile(0.5, 15, () => execFileSync(process.execPath, args, { stdio: "ignore" }));
const startRatio =
  (await wholeProcess([COMMAND, "--db", database, "feeds"])).wait / (await wholeProcess(["-e", "0"])).wait;

let refreshing = true;
let added = 0;
async function refresh() {
  while (refreshing) added += (await send({ path: "/api/v1/refresh", body: { all: true, wait: true } }))().added;
}
const refreshes = refresh();
for (const [index, [name, target, next]] of requests.entries()) {
  const [{ wait, cpu }, busy] = [atRest[index], await percentile(0.95, samples, () => send(next()))];
  print(name, ...beside(wait, target), ...beside(busy.wait, target && target + SLOWER_IN_REFRESH), cpu.toFixed(1));
}
refreshing = false;
await refreshes;
for (const { query, wait, cpu, meanwhile } of scans) {
  print(`Scan: ${query}`, ...beside(wait, null), "", "", cpu.toFixed(1));
  print("  a page meanwhile", ...beside(meanwhile.wait, SLOWER_IN_REFRESH), "", "", meanwhile.cpu.toFixed(1));
}
print("godwit feeds, in times node -e 0", ...beside(startRatio, 3));
print("godwit serve at rest, MB", ...beside(idleMemory, 120));
print("godwit serve after the requests, MB", ...beside(busyMemory, null));
printTable(`${total} entries in ${FEEDS} feeds on ${options.db.includes("://") ? "PostgreSQL" : "SQLite"}`, rows);
console.log(`The refreshes added ${added} entries.`);
process.exit();
