// Does one job, and marks entries meanwhile. Each line is written only once what it tells of is acknowledged.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openReader } from "../../dist/index.js";

// Loaded ahead, so that kills land in the work and not in Node's module loader.
for (const name of [
  `store/${process.argv[2]}`,
  "reader/refresh/parse-worker",
  "reader/transfer/import-file",
  "http/client",
])
  await import(`../../dist/${name}.js`);

const say = (line) => writeSync(1, `${line}\n`);
const { database, time, job, file, ids = [] } = JSON.parse((await once(process.stdin, "data"))[0]);

if (job === "migrate") say("begun");
const reader = await openReader({ database, now: () => new Date(time) });

async function markAll() {
  for (const [index, id] of ids.entries()) {
    const mark = index % 2 ? "read" : "starred";
    await reader.mark(mark, [id]);
    say(`${mark} ${id}`);
    await sleep(3);
  }
}

if (job !== "migrate") {
  say("begun");
  void markAll();
  await (job === "import" ? reader.transfer.importFile(file) : reader.refresh());
}
say("done");
process.exit(0);
