import { expect, test, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { claimDue } from "../../src/store/claims.js";
import { openStore } from "../../src/store/open.js";
import { sandbox } from "../support/command.js";
import { feedServer, rss } from "../support/feed-server.js";
import { testClock, testReader, titles } from "../support/reader.js";

const YEAR = 365 * DAY;
const outlinesAt = (server, count, answer = (n) => rss([`e${n}`])) =>
  Array.from({ length: count }, (_, n) => ({ url: server.set(`/${n}`, answer(n)) }));

test.each([YEAR, HOUR, -HOUR, -YEAR])("a jump of the clock by %d ms in a refresh doubles no request", async (jump) => {
  const [{ reader, clock }, server] = await Promise.all([testReader(), feedServer()]);
  const asked = new Promise((resolve) => server.set("/feed", (_, response) => resolve(response)));
  await reader.addSubscriptions([{ url: server.url("/feed") }]);
  const refresh = reader.refresh();
  const response = await asked;
  server.set("/feed", rss(["two", "one"]));
  clock.advance(jump);
  expect(await reader.refresh()).toMatchObject({ requests: 0 });
  response.end(rss(["one"]));
  expect(await refresh).toMatchObject({ added: 1 });
  clock.advance(DAY);
  await reader.refresh();
  expect(await titles(reader)).toEqual(["two", "one"]);
});

test("feeds that were polled, added or resumed while the clock was years ahead are polled once it is right", async () => {
  const [{ reader, clock }, server] = await Promise.all([testReader(), feedServer()]);
  const [polled, added, resumed] = outlinesAt(server, 3);
  await reader.pause((await reader.subscribe(resumed.url)).id);
  clock.advance(10 * YEAR);
  await reader.subscribe(polled.url);
  await reader.addSubscriptions([added]);
  await reader.resume(resumed.url);
  clock.advance(-10 * YEAR);
  expect(await reader.refresh()).toMatchObject({ polled: 3, failed: 0 });
  expect(await reader.refresh()).toMatchObject({ polled: 0 });
});

test("a laptop that wakes with no network blames no feed, and catches up when it is back", async () => {
  let online = true;
  const resolve = async () =>
    online ? ["127.0.0.1"] : Promise.reject(Object.assign(new Error(), { code: "EAI_AGAIN" }));
  const [{ reader, clock }, server] = await Promise.all([testReader({ http: { resolve } }), feedServer()]);
  const answer = (...names) => ({ headers: { connection: "close" }, body: rss(names) });
  await reader.subscribe(server.set("/feed", answer("one")).replace("127.0.0.1", "garden.test"));
  online = false;
  for (let day = 0; day < 10; day++) {
    clock.advance(DAY);
    expect(await reader.refresh()).toMatchObject({ offline: true });
  }
  expect([(await reader.feeds())[0].lastError, await reader.notices()]).toEqual([null, []]);
  online = true;
  server.set("/feed", answer("two", "one"));
  clock.advance(10 * MINUTE);
  await reader.refresh();
  expect(await titles(reader)).toEqual(["two", "one"]);
});

test("another machine's feeds are taken up when its lease runs out, and not before", async () => {
  const [{ reader, clock, database }, server] = await Promise.all([testReader(), feedServer()]);
  await reader.addSubscriptions(outlinesAt(server, 3));
  const [store, now] = [await openStore(database), clock.now().getTime()];
  await store.write([], (session) => claimDue(session, { holder: "elsewhere 1", dueBy: now, limit: 9 }, now));
  await store.close();
  clock.advance(4 * MINUTE);
  expect(await reader.refresh()).toMatchObject({ polled: 0 });
  clock.advance(MINUTE);
  expect(await reader.refresh()).toMatchObject({ polled: 3 });
});

test("a process on this machine keeps its feeds while it lives, and loses them as it is killed", async () => {
  const [{ reader, database }, server] = await Promise.all([
    testReader({ clock: testClock(new Date()) }),
    feedServer(),
  ]);
  await reader.addSubscriptions([{ url: server.set("/feed", () => undefined) }]);
  const worker = sandbox().start(["worker", "--db", database]);
  await vi.waitFor(() => expect(server.requests).toHaveLength(1), 30_000);
  server.set("/feed", rss(["one"]));
  expect(await reader.refresh()).toMatchObject({ polled: 0 });
  await worker.stop("SIGKILL");
  expect(await reader.refresh()).toMatchObject({ added: 1 });
});

test("workers that claim at once, beside a user's marks, ask once for each address", async () => {
  const [{ reader, clock, database }, server] = await Promise.all([testReader(), feedServer()]);
  const ann = await reader.as((await reader.accounts.addUser("ann", { allowPrivate: true })).id);
  const outlines = outlinesAt(server, 128);
  for (const user of [reader, ann]) {
    await user.addSubscriptions(outlines);
    clock.advance(1);
  }
  const workers = await Promise.all([1, 2, 3, 4].map(() => testReader({ database, clock })));
  for (const worker of workers) worker.reader.on("entries", ({ entryIds }) => reader.mark("read", entryIds));
  await Promise.all(workers.map((worker) => worker.reader.refresh({ everyone: true })));
  expect(server.requests).toHaveLength(128);
  expect(await ann.countEntries()).toBe(128);
  await vi.waitFor(async () => expect(await reader.countEntries({ unread: false })).toBe(128), 20_000);
});

test("a host's Retry-After binds another worker", async () => {
  const [{ reader, clock, database }, server] = await Promise.all([testReader(), feedServer()]);
  await reader.addSubscriptions([{ url: server.set("/a", { status: 429, headers: { "retry-after": "3600" } }) }]);
  await reader.refresh();
  const other = (await testReader({ database, clock })).reader;
  await other.addSubscriptions([{ url: server.set("/b", rss(["one"])) }]);
  expect(await other.refresh()).toMatchObject({ waiting: 1, requests: 0 });
});
