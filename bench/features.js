// The other features through the library, the command and HTTP, at a usual size and at ten times it.
// Usage: node bench/features.js [--seed 1] [--scale 1] [--engine sqlite|postgres] [--way library|command|http] [--cpu]
// --cpu (Linux) counts the CPU time of all processes involved, PostgreSQL's too, for a machine that is not quiet.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { openReader } from "../dist/index.js";
import { openEngines, rowsOf } from "../soak/support/engines.js";
import { makeSample } from "./features/sample.js";
import { stepsFor } from "./features/steps.js";
import { runCommand, serve } from "./support/command.js";
import { cpuOf } from "./support/cpu.js";
import { printTable, scratchFolder } from "./support/measure.js";

const text = { type: "string" };
const { values: options } = parseArgs({
  options: { seed: text, scale: text, engine: text, way: text, cpu: { type: "boolean" } },
});
const [seed, scale] = [Number(options.seed ?? 1), Number(options.scale ?? 1)];
const ways = ["library", "command", "http"].filter((way) => way === (options.way ?? way));
if (!Number.isInteger(seed) || !(scale >= 0.1) || !ways.length || !/^(sqlite|postgres|)$/.test(options.engine ?? "")) {
  console.error("Give a whole --seed, a --scale from 0.1, --engine sqlite|postgres and --way library|command|http.");
  process.exit(2);
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

async function clockOf({ cluster }) {
  if (!options.cpu) return () => performance.now();
  const files = cluster ? await rowsOf(cluster.url, "select pg_read_file('postmaster.pid') as text") : [];
  return () => files.reduce((sum, file) => sum + cpuOf(Number.parseInt(file.text, 10)), cpuOf(process.pid));
}

/** Asks for a page of one entry again and again while `work` runs. Gives the longest wait. */
async function longestWait(server, call, work) {
  const clock = options.cpu ? server.busyTime : () => performance.now();
  let [working, longest] = [true, 0];
  async function ask() {
    while (working) {
      const began = clock();
      await call("GET", "/api/v1/entries?limit=1");
      longest = Math.max(longest, clock() - began);
      await sleep(options.cpu ? 50 : 10);
    }
  }
  await Promise.all([ask(), work().finally(() => (working = false))]);
  return longest;
}

/** Every step one way, on a new database. Gives each one's milliseconds, and over HTTP the others' longest wait. */
async function measure(engine, way, sample) {
  const [database, clock] = [await engine.create(), await clockOf(engine)];
  const reader = await openReader({ database });
  const server = way === "http" && (await serve(database, "--no-poll"));
  const password = "a password for timing";
  const session = server && (await reader.accounts.finishSetup(await reader.accounts.startSetup(), password));
  const headers = { cookie: `godwit_session=${session.secret}` };
  const call = async (method, path, body) => (await server.send({ method, path, body, headers }))();
  const run = way === "command" && (async (...args) => JSON.parse(await runCommand(database, "--json", ...args)));
  if (server) await call("GET", "/api/v1/entries");

  const results = new Map();
  for (const { name, before, changes, [way]: work } of stepsFor({ sample, folder, reader, run, call })) {
    await before?.();
    results.set(name, {});
    if (!work) continue;
    const [was, began] = [await changes?.(), clock()];
    let time;
    const timed = () => work().then(() => (time = clock() - began));
    const wait = await (server ? longestWait(server, call, timed) : timed());
    if (changes && (await changes()) === was) throw new Error(`${name} (${way}) changed nothing.`);
    results.set(name, { time, wait });
  }
  if (server) await server.stop();
  await reader.close();
  await engine.drop(database);
  return results;
}

const folder = scratchFolder();
const listener = createServer(({ url }, response) => {
  if (url === "/feeds/1") response.writeHead(301, { location: "/feeds/2" }).end();
  else if (url === "/feeds/2") response.end("<rss><channel><item><title>News</title></item></channel></rss>");
  else response.writeHead(404).end();
});
await once(listener.listen(0, "127.0.0.1"), "listening");
const site = `http://127.0.0.1:${listener.address().port}`;
const samples = [];
for (const times of [scale, scale * 10]) {
  const size = { entries: Math.round(2000 * times), feeds: Math.round(100 * times) };
  samples.push(await makeSample({ folder, site, seed, ...size }));
}

const cells = (usual, large) => [usual?.toFixed(0), large?.toFixed(0), usual ? (large / usual).toFixed(1) : ""];
for (const engine of await openEngines(options.engine)) {
  const head = ["", ...ways.flatMap((way) => [way, "×10", "ratio"]), ...(ways.includes("http") ? ["others wait"] : [])];
  const rows = new Map();
  for (const way of ways) {
    const [usual, large] = [await measure(engine, way, samples[0]), await measure(engine, way, samples[1])];
    for (const [name, { time, wait }] of large) {
      const waited = way === "http" ? [wait?.toFixed(0)] : [];
      rows.set(name, [...(rows.get(name) ?? [name]), ...cells(usual.get(name).time, time), ...waited]);
    }
  }
  const size = `${samples[0].entries} entries in ${samples[0].urls.length} feeds`;
  printTable(`${engine.name}: ${options.cpu ? "CPU " : ""}ms for ${size}, and for ten times that`, [
    head,
    ...rows.values(),
  ]);
}
process.exit();
