// Three `godwit worker` processes on one PostgreSQL: undisturbed, with one killed, and through a restart.
import assert from "node:assert/strict";
import { openReader } from "../dist/index.js";
import { rowsOf } from "./support/engines.js";
import { godwit, listen, range, sendFeed, until } from "./support/world.js";

export async function run(engines, { feeds }) {
  const engine = engines.find(({ cluster }) => cluster);
  if (!engine) return console.log("Left out: it needs PostgreSQL.");
  const database = await engine.create();
  const requests = new Uint32Array(feeds);
  const total = () => requests.reduce((sum, count) => sum + count, 0);
  let round = 0;
  const web = await listen(200, (request, response) => {
    const feed = Number(request.url.slice(1));
    requests[feed] += 1;
    const names = range(0, round).map((n) => `f${feed}e${n}`);
    sendFeed(request, response, names);
  });

  // A second user has every tenth feed too.
  const owner = await openReader({ database });
  const ann = await owner.as((await owner.accounts.addUser("ann", { allowPrivate: true })).id);
  const outlines = range(0, feeds).map((feed) => ({ url: web.url(feed) }));
  const shared = outlines.filter((_, feed) => feed % 10 === 0);
  await Promise.all([owner.addSubscriptions(outlines), ann.addSubscriptions(shared)]);
  await owner.close();
  const subscriptions = feeds + shared.length;
  const count = async (rest) => Number((await rowsOf(database, `select count(*) from ${rest}`))[0].count);

  let workers = [];
  async function refreshAll(name, fault) {
    round += 1;
    requests.fill(0);
    const begun = performance.now();
    // In no order, so that an address's subscriptions fall into different claims.
    await rowsOf(database, `update subscriptions set "nextPollAt" = floor(random() * 1e9)`);
    workers = workers.filter(({ child }) => !child.killed);
    while (workers.length < 3) workers.push(godwit(database, "worker"));
    await until("a third of the feeds", () => total() > feeds / 3, { every: 10 });
    await fault?.();
    await until("every feed", async () => (await count(`subscriptions where "nextPollAt" < 1e9`)) === 0, {
      every: 1000,
    });

    assert.equal(await count("entries"), subscriptions * round, "no entry is lost");
    assert.equal(await count(`(select distinct "userId", title from entries) as each`), subscriptions * round);
    assert.equal(await count(`subscriptions where "lastError" is not null or unread != ${round}`), 0);
    assert.ok(
      workers.every(({ child }) => child.killed || child.exitCode === null),
      "the workers live",
    );
    if (!fault)
      assert.ok(
        requests.every((made) => made === 1),
        `one request each, but ${total()} in all`,
      );
    const seconds = Math.round((performance.now() - begun) / 1000);
    console.log(`${name}: ${subscriptions} subscriptions to ${feeds} feeds, ${total()} requests, ${seconds} s`);
  }

  await refreshAll("three workers");
  for (const { output } of workers) assert.doesNotMatch(output, /Cannot|Failed/);
  await refreshAll("one killed midway", () => workers[0].stop("SIGKILL"));
  assert.equal(await count("pg_stat_database where deadlocks > 0"), 0, "no deadlock");
  await refreshAll("PostgreSQL restarted midway", () => engine.cluster.restart());
  await Promise.all(workers.map((worker) => worker.stop()));
  web.close();
  await engine.drop(database);
}
