// SIGKILL at random moments of a refresh, an import, a merge and a migration. Then the job is run again, as a user
// would, and every entry must be there once, with every acknowledged mark.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../bench/support/measure.js";
import { seeded } from "../bench/support/text.js";
import { openReader } from "../dist/index.js";
import { rowsOf } from "./support/engines.js";
import { listen, range, sendFeed, startNode, until } from "./support/world.js";

const VICTIM = fileURLToPath(new URL("support/victim.js", import.meta.url));
const [START, LATER] = [Date.UTC(2026, 2, 2), Date.UTC(2026, 2, 3)];
const open = (database, time) => openReader({ database, now: () => new Date(time) });
const names = (feed, from, to) => range(from, to).map((n) => `f${feed}e${n}`);

/** For each job: what feeds list before it and during it. A number is a permanent redirect to that feed. */
const FEW = range(0, 6).map((feed) => names(feed, 0, 8));
// The first is long enough to be stored in steps.
const MANY = range(0, 6).map((feed) => names(feed, 0, feed === 0 ? 540 : 12));
const JOBS = {
  refresh: { before: FEW, during: MANY },
  import: { before: FEW.slice(0, 3), during: MANY },
  merge: { before: [names(0, 0, 60), names(0, 10, 70)], during: [1, names(0, 10, 80)], all: names(0, 0, 80) },
  migrate: { before: [], during: FEW.slice(0, 1) },
};

async function prepare(database, before, web) {
  web.lists = before;
  const reader = await open(database, START);
  await reader.addSubscriptions(before.map((_, feed) => ({ url: web.url(feed) })));
  await reader.refresh();
  return reader;
}

async function check(reader, database, expected, marks) {
  const { items } = await reader.entries({ limit: 10_000 });
  assert.deepEqual(items.map(({ title }) => title).sort(), expected.toSorted(), "every entry is there once");
  for (const { mark, title } of marks)
    assert.ok(items.find((entry) => entry.title === title)[mark], `${title} is ${mark}`);
  assert.equal(await reader.countEntries({ query: "text" }), expected.length, "search finds every entry");
  const feeds = await reader.feeds();
  const unread = feeds.reduce((sum, feed) => sum + feed.unread, 0);
  assert.equal(unread, items.filter(({ read }) => !read).length, "unread counts are right");
  assert.equal(new Set(feeds.map(({ url }) => url)).size, feeds.length, "no subscription is doubled");
  if (database.startsWith("postgres:")) return;
  assert.deepEqual(await rowsOf(database, "pragma integrity_check"), [{ integrity_check: "ok" }]);
}

/** Kills after `delay` milliseconds, or never. Gives the job's time where it ended first. */
async function trial(engine, victim, web, job, delay) {
  const { before, during, all = during.flat() } = JOBS[job];
  const database = await engine.create();
  const titles = new Map();
  if (job !== "migrate") {
    const reader = await prepare(database, before, web);
    for (const { id, title } of (await reader.entries({ limit: 1000 })).items) titles.set(id, title);
    await reader.close();
  }
  web.lists = during;
  victim.child.stdin.write(JSON.stringify({ database, time: LATER, job, file: web.file, ids: [...titles.keys()] }));
  await until("the job to begin", () => victim.output, { every: 1 });
  const begun = performance.now();
  if (delay !== undefined) await Promise.race([sleep(delay).then(() => victim.stop("SIGKILL")), victim.ended]);
  const [status] = await victim.ended;
  const took = performance.now() - begun;
  assert.ok(!status, victim.output);

  const marks = [...victim.output.matchAll(/^(read|starred) (\d+)$/gm)];
  const reader = await open(database, LATER);
  if (job === "migrate") await reader.subscribe(web.url(0));
  else await (job === "import" ? reader.transfer.importFile(web.file) : reader.refresh());
  if (job === "merge") assert.equal((await reader.feeds()).length, 1, "the subscriptions are one");
  const acknowledged = marks.map(([, mark, id]) => ({ mark, title: titles.get(Number(id)) }));
  await check(reader, database, all, acknowledged);
  await reader.close();
  await engine.drop(database);
  return { marks: marks.length, took: victim.output.includes("done") ? took : undefined };
}

async function killOn(engine, { kills, seed }) {
  const random = seeded(seed);
  const web = await listen(1, (request, response) => {
    const list = web.lists[Number(request.url.slice(1))];
    if (Array.isArray(list)) sendFeed(request, response, list);
    else response.writeHead(301, { location: web.url(list) }).end();
  });
  web.file = join(scratchFolder(), "export.jsonl.gz");
  const source = await prepare(":memory:", MANY, web);
  await source.transfer.exportTo(web.file);
  await source.close();

  let next = startNode(VICTIM, [engine.name]);
  function attempt(job, delay) {
    const victim = next;
    next = startNode(VICTIM, [engine.name]);
    return trial(engine, victim, web, job, delay);
  }
  for (const job of Object.keys(JOBS)) {
    let { took: span } = await attempt(job);
    let [landed, marks] = [0, 0];
    // Only a kill that lands before the job's end counts.
    while (landed < kills / 4) {
      const result = await attempt(job, random() * span);
      span = result.took ?? span * 1.02;
      if (result.took === undefined) [landed, marks] = [landed + 1, marks + result.marks];
    }
    console.log(`${engine.name}, ${job}: ${landed} kills, ${marks} acknowledged marks, nothing lost or doubled`);
  }
  await next.stop();
  web.close();
}

export const run = (engines, settings) => Promise.all(engines.map((engine) => killOn(engine, settings)));
