import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { openReader } from "../../src/reader/open.js";
import { openStore } from "../../src/store/open.js";
import { createDatabase, emptyDatabase } from "./postgres.js";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "godwit-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Which engine this run of the suite is on. */
export const engine = inject("postgres") ? "postgres" : "sqlite";

/** A database without tables, on this run's engine. */
export const blankDatabase = async () =>
  engine === "postgres" ? createDatabase(inject("postgres")) : join(scratchFolder(), "godwit.db");

/** The numbers of this worker's PostgreSQL databases that the running test has taken. */
const taken = new Set();

/** A database without data. On PostgreSQL each worker empties and reuses a few. */
export async function scratchDatabase() {
  if (engine === "sqlite") return blankDatabase();
  let number = 0;
  while (taken.has(number)) number++;
  taken.add(number);
  onTestFinished(() => taken.delete(number));
  const name = `worker_${process.env.VITEST_POOL_ID}_${number}`;
  const url = inject("postgres").replace(/[^/]*$/, name);
  const NO_SUCH_DATABASE = "3D000";
  await emptyDatabase(url).catch(async (error) => {
    if (error.code !== NO_SUCH_DATABASE) throw error;
    await (await openStore(await createDatabase(inject("postgres"), name))).close();
  });
  return url;
}

/** A clock that stands still until it is moved. */
export function testClock(start = "2026-03-02T12:00:00Z") {
  let time = new Date(start).getTime();
  return {
    now: () => new Date(time),
    advance(ms) {
      time += ms;
    },
  };
}

/** Knows no name but localhost, so that no test reaches another machine. */
const resolve = async (hostname) =>
  hostname === "localhost" ? ["127.0.0.1"] : Promise.reject(Object.assign(new Error(hostname), { code: "ENOTFOUND" }));

/** A reader on a new database and a test clock, closed with the test. */
export async function testReader(options = {}) {
  const database = options.database ?? (await scratchDatabase());
  const clock = options.clock ?? testClock();
  const reader = await openReader({
    now: clock.now,
    ...options,
    database,
    http: { resolve, env: {}, ...options.http },
  });
  onTestFinished(() => reader.close());
  return { reader, clock, database };
}

export const titles = async (reader, filter = {}) =>
  (await reader.entries({ limit: 1000, ...filter })).items.map(({ title }) => title);
