// Bytes to a complete feed, in CPU time, beside feedsmith and rss-parser.
// Usage: node bench/parse.js [FOLDER_OF_REAL_FEEDS]
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { printTable, startProcess } from "./support/measure.js";

const NAMES = ["godwit", "feedsmith", "rss-parser"];
const parsers = NAMES.map((name) => startProcess(new URL("parse/parser.js", import.meta.url), [name]));

const workloads = [
  ["RSS, 2 KB", { shape: "RSS", size: 2e3 }],
  ["Atom, 2 KB", { shape: "Atom", size: 2e3 }],
  ["RSS, 100 KB", { shape: "RSS", size: 1e5 }],
  ["Atom, 100 KB", { shape: "Atom", size: 1e5 }],
  ["RSS, 100 KB, ASCII", { shape: "RSS", size: 1e5, ascii: true }],
  ["Atom, 100 KB, ASCII", { shape: "Atom", size: 1e5, ascii: true }],
  ["Atom, 2 MB", { shape: "Atom", size: 2e6 }],
  ["podcast, 20 MB", { shape: "podcast", size: 2e7 }],
  ["JSON Feed, 100 KB", { shape: "JSON", size: 1e5 }],
];
const folder = process.argv[2];
if (folder) {
  // Only files that every parser reads, so that all do the same work.
  let files = readdirSync(folder).map((name) => join(folder, name));
  for (const parser of parsers) files = await parser.call("accepted", files);
  workloads.unshift(["real feeds", { files }]);
}

const rows = [["", ...NAMES, "ratio"]];
for (const [name, workload] of workloads) {
  for (const parser of parsers) await parser.call("load", workload);
  // Each parser's best round counts. The first rounds warm the code, and taking turns spreads other load evenly.
  const speeds = [0, 0, 0];
  for (let round = 0; round < 5; round++) {
    for (const [index, parser] of parsers.entries()) {
      // rss-parser reads no JSON.
      if (workload.shape === "JSON" && NAMES[index] === "rss-parser") continue;
      speeds[index] = Math.max(speeds[index], await parser.call("speed"));
    }
  }
  const [own, ...peers] = speeds;
  rows.push([name, ...speeds.map((value) => value.toFixed(0)), (own / Math.max(...peers)).toFixed(1)]);
}
printTable("Parsing, MB a second", rows);
for (const parser of parsers) parser.stop();
