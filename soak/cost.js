// What a poll costs on PostgreSQL, in the worker and in the database, for feeds of 25 entries of 3 KB.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cpuOf } from "../bench/support/cpu.js";
import { printTable, startProcess } from "../bench/support/measure.js";
import { openReader } from "../dist/index.js";
import { rowsOf } from "./support/engines.js";
import { godwit, range, until } from "./support/world.js";

const FEEDS = 1000;

export async function run(engines, { seed }) {
  const engine = engines.find(({ cluster }) => cluster);
  if (!engine || !existsSync("/proc/self/stat")) return console.log("Left out: it needs PostgreSQL, and Linux.");
  const database = await engine.create();
  const value = async (statement) => Object.values((await rowsOf(database, statement))[0])[0];
  const postmaster = Number.parseInt(
    readFileSync(join(await value("show data_directory"), "postmaster.pid"), "utf8"),
    10,
  );
  const web = startProcess(fileURLToPath(new URL("../bench/support/refresh-server.js", import.meta.url)));
  const origins = await web.call("listen");
  await web.call("publish", seed, FEEDS, 0);
  const reader = await openReader({ database });
  await reader.addSubscriptions(range(0, FEEDS).map((n) => ({ url: `${origins[n % origins.length]}/${n}` })));
  const worker = godwit(database, "worker");
  const logged = () => value("select pg_current_wal_lsn() - '0/0'");

  async function poll(rounds, makeDue = true) {
    const before = [cpuOf(worker.child.pid), cpuOf(postmaster), await logged()];
    for (let round = 0; round < rounds; round++) {
      if (makeDue) await rowsOf(database, `update subscriptions set "nextPollAt" = 0`);
      const due = `select count(*) from subscriptions where "nextPollAt" <= ${Date.now()}`;
      await until("the polls", async () => Number(await value(due)) === 0, { every: 2000 });
    }
    const after = [cpuOf(worker.child.pid), cpuOf(postmaster), await logged()];
    const [own, server, bytes] = after.map((total, index) => (total - before[index]) / FEEDS / rounds);
    return [`${own.toFixed(2)} ms`, `${server.toFixed(2)} ms`, `${(bytes / 1000).toFixed(1)} KB`];
  }

  const rows = [["Per poll", "Worker's CPU", "Database's CPU", "Log written"]];
  rows.push(["First, 25 entries", ...(await poll(1, false))]);
  await rowsOf(database, "vacuum analyze");
  await web.call("publish", seed, FEEDS, 1);
  rows.push(["One new entry", ...(await poll(1))], ["304", ...(await poll(3))]);
  const entries = await reader.countEntries();
  assert.equal(entries, FEEDS * 26);
  printTable(`${FEEDS} feeds on PostgreSQL`, rows);
  for (const table of ["entries", "bodies", '"entryKeys"', "search"]) {
    const bytes = await value(`select pg_total_relation_size('${table}')`);
    console.log(`Bytes per entry in ${table}, with its indexes: ${Math.round(bytes / entries)}`);
  }
  await worker.stop();
  await reader.close();
  web.stop();
  await engine.drop(database);
}
