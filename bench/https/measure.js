// The part of bench/https.js that runs inside the namespaces.
import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { runCommand, serve } from "../support/command.js";
import { cpuOf } from "../support/cpu.js";
import { printTable, scratchFolder, startProcess } from "../support/measure.js";
import { makeCertificates } from "./certificates.js";

if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Run bench/https.js, which starts this.");

const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { feeds: text("1000"), seed: text("1"), rounds: text("5") } });
const [feeds, seed, rounds] = [values.feeds, values.seed, values.rounds].map(Number);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const DOMAIN = "bench.test";
/** The yardstick's seconds for a thousand feeds on the machine where the targets were set. */
const TARGET_YARDSTICK = 1.5;

// Of a thousand, 150 are on one host and 50 on another. They and the dead names are spread evenly through the list.
const hostOf = (n) => (n % 20 < 3 ? "large" : n % 20 === 3 ? "medium" : `site${n}`);
const urls = Array.from({ length: feeds }, (_, n) => [
  `https://${hostOf(n)}.${DOMAIN}/${n}`,
  ...(n % 100 === 50 ? [`https://dead${n}.${DOMAIN}/feed`] : []),
]).flat();
const dead = urls.length - feeds;

const times = [];
while (times.length < 3) {
  const timer = startProcess(here("../support/yardstick.js"));
  times.push(await timer.call("seconds", seed, feeds).finally(timer.stop));
}
const yardstick = Math.min(...times);

const folder = scratchFolder();
const certificates = makeCertificates(folder, DOMAIN);
const web = startProcess(here("servers.js"));
await web.call("listen", certificates);
process.env.NODE_EXTRA_CA_CERTS = certificates.rootFile;

const [database, opml] = [join(folder, "godwit.db"), join(folder, "feeds.opml")];
writeFileSync(opml, `<opml><body>${urls.map((url) => `<outline xmlUrl="${url}"/>`).join("")}</body></opml>`);
await runCommand(database, "import", opml, "--no-refresh");
const headers = { authorization: `Bearer ${(await runCommand(database, "user", "token", "owner")).trim()}` };
const server = await serve(database, "--no-poll", "--log-level", "error");
let healthyFailed = 0;

async function refresh(newEntries) {
  const [cpuBefore, started] = [cpuOf(server.pid), performance.now()];
  const read = await server.send({ path: "/api/v1/refresh", headers, body: { all: true, wait: true } });
  const seconds = (performance.now() - started) / 1000;
  const counts = await web.call("endRound");
  // Closing its side of the connections is part of Godwit's round.
  await sleep(500);
  const cpu = (cpuOf(server.pid) - cpuBefore) / 1000;
  const { added, failed } = read();
  healthyFailed = Math.max(healthyFailed, failed - dead, feeds - counts.served);
  if (healthyFailed === 0 && added !== newEntries) throw new Error(`Godwit added ${added} of ${newEntries} entries.`);
  return { cpu, seconds, ...counts };
}

await web.call("publish", seed, feeds, 0);
const first = await refresh(feeds * 25);
await web.call("publish", seed, feeds, 1);
const oneNew = await refresh(feeds);
const unchanged = [];
while (unchanged.length < rounds) unchanged.push(await refresh(0));
const median = (name) => unchanged.map((round) => round[name]).sort((a, b) => a - b)[rounds >> 1];
const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] / 1024;
await server.stop();
web.stop();

const row = (name, figures, failed, memory) => [name, ...figures.map((n) => n.toFixed(2)), failed, memory.toFixed(0)];
const cpuTargets = [9, 5, 3].map((seconds) => (seconds * yardstick) / TARGET_YARDSTICK);
printTable(`Refreshing ${feeds} feeds and ${dead} dead names over HTTPS. The yardstick is ${yardstick.toFixed(2)} s.`, [
  [
    "",
    "CPU s: first",
    "One new entry each",
    "All 304",
    "All 304: seconds",
    "All 304: MB",
    "Healthy feeds that failed",
    "Peak MiB",
  ],
  row(
    "godwit serve",
    [first.cpu, oneNew.cpu, median("cpu"), median("seconds"), median("bytes") / 1e6],
    healthyFailed,
    peak,
  ),
  row("Target", [...cpuTargets, 6, (1.5 * feeds) / 1000], 0, 200),
]);
console.log(
  `All 304 is the median of ${rounds} rounds, with ${median("resumed")} of ${median("handshakes")} handshakes resumed.`,
);
