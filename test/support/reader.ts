import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { openReader } from "../../src/reader/open.js";
import { createDatabase } from "./postgres.js";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "godwit-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Which engine this run of the suite is on. */
export const engine = inject("postgres") ? "postgres" : "sqlite";

/** A new, empty database on this run's engine. */
export const scratchDatabase = async () =>
  engine === "postgres" ? createDatabase(inject("postgres")) : join(scratchFolder(), "godwit.db");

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
