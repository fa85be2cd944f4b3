// The hundred-feed week: what a day of polling costs, and how late entries are. 3 days to settle, 7 measured.
// Usage: node bench/week.js [SEED...]
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { openReader } from "../dist/index.js";
import { makeCertificates } from "./https/certificates.js";
import { printTable, scratchFolder, startProcess } from "./support/measure.js";
import { seeded } from "./support/text.js";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const START = Date.UTC(2026, 2, 2);
const [MEASURED, END] = [START + 3 * DAY, START + 10 * DAY];

const certificates = makeCertificates(scratchFolder(), "bench.test");
const http = { ca: readFileSync(certificates.rootFile, "utf8"), resolve: async () => ["127.0.0.1"], env: {} };

async function week(seed) {
  const server = startProcess(fileURLToPath(new URL("support/week-server.js", import.meta.url)));
  const urls = await server.call("start", seed, START, END, certificates);
  let now = START;
  const reader = await openReader({ database: ":memory:", now: () => new Date(now), random: seeded(seed), http });
  await reader.addSubscriptions(urls.map((url) => ({ url })));
  let settled;
  for (; now < END; now += 5 * MINUTE) {
    if (now === MEASURED) settled = await server.call("totals");
    await server.call("setClock", now);
    const { failures } = await reader.refresh();
    if (failures.length > 0) throw new Error(failures[0].error);
  }
  const { requests, bytes } = await server.call("totals");
  const { items } = await reader.entries({ arrivedSince: new Date(MEASURED), limit: 100_000 });
  const delay = items.reduce((sum, { arrived, published }) => sum + (arrived - published), 0) / items.length;
  await reader.close();
  server.stop();
  return [
    ((bytes - settled.bytes) / 7e6).toFixed(2),
    ((requests - settled.requests) / 7).toFixed(0),
    (delay / MINUTE).toFixed(1),
  ];
}

const rows = [["Per day", "MB", "Requests", "Mean delay, minutes"]];
for (const seed of process.argv.length > 2 ? process.argv.slice(2) : [1, 2, 3, 4, 5])
  rows.push([`Seed ${seed}`, ...(await week(Number(seed)))]);
printTable("The hundred-feed week, over TLS", [...rows, ["Target, at most", "4.90", "900", "35.0"]]);
