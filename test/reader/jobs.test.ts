// The queue of jobs, through real kills and with several workers.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LEASE } from "../../src/store/claims.js";
import { claimJob, dueJobs, enqueue, finishJob } from "../../src/store/jobs.js";
import { openStore } from "../../src/store/open.js";
import { sandbox } from "../support/command.js";
import { item, rss } from "../support/feed-server.js";
import { scratchDatabase, testReader } from "../support/reader.js";
import { readerWith, receiver } from "../support/receiver.js";

const clock = { now: () => new Date() };
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const terns = (count) => Array.from({ length: count }, (_, index) => `tern-${index}`);

/** A rule that sends to a webhook, and the built command on the same database. */
async function world() {
  const [made, hook] = await Promise.all([readerWith(["old"], { clock }), receiver()]);
  await made.reader.destinations.add({ name: "hook", url: hook.address });
  await made.reader.queries.add({ query: "tern", send: "hook" });
  const godwit = sandbox();
  const start = (...args) => godwit.start(args, { env: { GODWIT_DB: made.database } });
  const list = (items) => made.site.set("/feed?key=feedsecret", rss(items));
  return { ...made, hook, start, list };
}

test("deliveries survive kills before and after the answer, and each entry keeps its one id", async () => {
  const { reader, hook, start, list } = await world();
  list(terns(12));
  for (const [killAt, answers] of [
    [1, false],
    [5, true],
    [9, false],
  ]) {
    const victim = start("refresh", "--all");
    hook.answer = async () => {
      if (hook.got.length !== killAt) return 200;
      const killed = victim.stop("SIGKILL");
      if (!answers) await killed;
      return 200;
    };
    expect((await victim.ended).status).toBe(null);
  }
  expect((await start("refresh").ended).status).toBe(0);
  expect(hook.got).toHaveLength(15);
  expect(new Set(hook.got.map(({ title }) => title))).toEqual(new Set(terns(12)));
  expect(new Set(hook.got.map(({ id }) => id)).size).toBe(12);
  expect(await reader.destinations.deliveries({ status: "delivered" })).toHaveLength(12);
});

test("a job of another kind survives a kill too", async () => {
  const { reader, site, start, list } = await world();
  await reader.edit(1, { fullText: true });
  const page = {
    headers: { "content-type": "text/html" },
    body: `<article><p>${"Waders feed at low tide. ".repeat(40)}</p></article>`,
  };
  list([item("post", { url: site.url("/post") })]);
  const victim = start("refresh", "--all");
  site.set("/post", () => victim.stop("SIGKILL").then(() => page));
  expect((await victim.ended).status).toBe(null);
  site.set("/post", page);
  await reader.refresh();
  const [{ id }] = (await reader.search("title:post")).items;
  expect((await reader.entry(id)).articleHtml).toContain("low tide");
});

test("two workers share the deliveries, never run one at once, and finish those of one that is killed", async () => {
  const { reader, hook, start, ids } = await world();
  await reader.destinations.edit("hook", { onStar: true });
  await reader.subscribe(hook.set("/many", rss(terns(40))));
  const held = [];
  hook.answer = () => new Promise((resolve) => held.push(resolve));
  await reader.mark("starred", (await reader.entryIds({ afterId: ids[0], limit: 100 })).items);
  // A worker sends to a host one at a time, so two open requests are one of each.
  const first = start("worker");
  const second = start("worker");
  await eventually(() => held.length).toBe(2);
  expect(hook.got[0].id).not.toBe(hook.got[1].id);
  hook.answer = async () => {
    if (hook.got.length === 30) await first.stop("SIGKILL");
    return sleep(5, 200);
  };
  for (const answer of held) answer(200);
  await first.ended;
  // As on a restart. The other worker looks for a dead one's jobs only once a minute.
  await reader.refresh();
  await eventually(() => reader.destinations.get("hook")).toMatchObject({ pending: 0, failed: 0 });
  expect((await second.stop()).stderr).not.toContain("godwit:");
  expect(new Set(hook.got.map(({ id }) => id)).size).toBe(40);
  expect(hook.got.length).toBeOneOf([40, 41]);
});

test("readers that race for the same jobs do each once", async () => {
  const { reader, database, hook } = await world();
  await reader.destinations.edit("hook", { onStar: true });
  await reader.subscribe(hook.set("/many", rss(terns(60))));
  await reader.mark("starred", (await reader.entryIds({ limit: 100 })).items);
  const others = await Promise.all([1, 2, 3].map(() => testReader({ database, clock })));
  await Promise.all([reader, reader, ...others.map((other) => other.reader)].map((one) => one.refresh({ feeds: [] })));
  expect(hook.got.map(({ title }) => title).sort()).toEqual(["old", ...terns(60)].sort());
});

async function queue() {
  const store = await openStore(await scratchDatabase());
  onTestFinished(store.close);
  const job = { kind: "ping", key: "a", userId: null, url: "https://example.org/", payload: { name: "a" } };
  return {
    store,
    job,
    ask: (now) => store.write([], (session) => enqueue(session, [job], now)),
    claim: (holder, now) => store.write([], (session) => claimJob(session, job, holder, now)),
    finish: (claimed) => store.write([], (session) => finishJob(session, claimed)),
    due: (now) => dueJobs(store, ["ping"], now, 10),
  };
}

test("a job is made with its transaction, or not at all", async () => {
  const { store, job, due } = await queue();
  const failing = store.write([], (session) => enqueue(session, [job], 0).then(() => Promise.reject(new Error("no"))));
  await expect(failing).rejects.toThrow("no");
  expect(await due(1)).toEqual([]);
});

test("a job that is asked for again while it runs, runs again afterwards", async () => {
  const { ask, claim, finish, due } = await queue();
  await ask(0);
  const running = await claim("one", 1);
  await ask(2);
  expect(await claim("other", 3)).toBeUndefined();
  await finish(running);
  await finish(await claim("other", 4));
  expect(await due(2 * LEASE)).toEqual([]);
});

test("another machine's job is taken over when its lease runs out, and stays with the new holder", async () => {
  const { ask, claim, finish } = await queue();
  await ask(0);
  const stale = await claim("asleep", 0);
  expect(await claim("awake", LEASE - 1)).toBeUndefined();
  expect(await claim("awake", LEASE)).toBeDefined();
  await finish(stale);
  expect(await claim("third", LEASE + 1)).toBeUndefined();
  expect(await claim("third", 2 * LEASE)).toBeDefined();
});
