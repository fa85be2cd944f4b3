// What causes a delivery, and what must not.
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/duration.js";
import { item, redirect, rss } from "../support/feed-server.js";
import { scratchFolder, testReader } from "../support/reader.js";
import { readerWith, receiver } from "../support/receiver.js";

async function withRule(rule = {}, settings = {}) {
  const [made, hook] = await Promise.all([readerWith(["old-tern"]), receiver()]);
  await made.reader.destinations.add({ name: "hook", url: hook.address, ...settings });
  if (rule) await made.reader.queries.add({ query: "tern", send: "HOOK", ...rule });
  async function sent() {
    await made.reader.refresh({ feeds: [] });
    return hook.got.map(({ title }) => title);
  }
  return { ...made, hook, sent };
}

const dated = (name, day) => item(name, { date: Date.UTC(2026, 1, day) });

test("a rule sends the new entries that match, oldest first and once, by the end of the refresh", async () => {
  const { reader, publish, hook, sent } = await withRule({}, { onStar: true });
  await reader.queries.add({ query: "title:tern", send: "hook", action: "starred" });
  await publish([dated("tern-2", 3), dated("gull", 2), dated("tern-1", 1), "old-tern"]);
  expect(hook.got.map(({ title }) => title)).toEqual(["tern-1", "tern-2"]);
  await publish([{ ...dated("tern-2", 3), body: "An edited tern" }]);
  expect(await sent()).toHaveLength(2);
});

test("first entries, a backfill and running a rule on old entries send nothing", async () => {
  const { reader, site, sent } = await withRule({ action: "starred" }, { onStar: true });
  const older = site.set("/older", rss(["tern-0"], { title: "B" }));
  const next = `<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="${older}"/>`;
  const { id } = await reader.subscribe(site.set("/b", rss(["tern-1"], { title: "B", extra: next })));
  await reader.articles.backfill(id);
  await reader.addSubscriptions([{ url: site.set("/c", rss(["tern-2"], { title: "C" })) }]);
  await reader.refresh({ all: true });
  await reader.queries.apply(1);
  expect(await reader.countEntries({ starred: true })).toBe(4);
  expect(await sent()).toEqual([]);
});

test("a new feed's first entries are not sent along with another's new ones", async () => {
  const { reader, site, publish, sent } = await withRule();
  await reader.addSubscriptions(["a", "z"].map((name) => ({ url: site.set(`/${name}`, rss([`tern-${name}`])) })));
  await publish(["tern-new", "old-tern"]);
  expect(await sent()).toEqual(["tern-new"]);
});

test("a feed that moves onto another does not send what that one had", async () => {
  const { reader, site, sent } = await withRule();
  const other = site.set("/other", rss(["tern-both", "old-tern"]));
  await reader.subscribe(other);
  site.set("/feed?key=feedsecret", redirect(301, other));
  await reader.refresh({ feeds: [1] });
  expect(await reader.feeds()).toHaveLength(1);
  expect(await sent()).toEqual([]);
});

test("a star sends its entry once, however often it is set", async () => {
  const { reader, ids, hook, sent } = await withRule(null, { onStar: true });
  await reader.destinations.add({ name: "not on stars", url: hook.address });
  for (const mark of ["starred", "starred", "unstarred", "starred"]) await reader.mark(mark, ids);
  expect(await sent()).toEqual(["old-tern"]);
  expect(hook.got[0].json.type).toBe("entry.starred");
});

test("an entry is not pruned while it waits for its destination", async () => {
  const { reader, publish, hook, clock, sent } = await withRule({ action: "read" });
  hook.answer = 502;
  await publish(["tern-1"]);
  clock.advance(DAY);
  await reader.prune({ olderThan: HOUR });
  hook.answer = 200;
  expect(await sent()).toEqual(["tern-1", "tern-1"]);
});

test("a rule outlives its destination, and does not send to a later one of that name", async () => {
  const { reader, publish, hook, sent } = await withRule({ action: "read" });
  await reader.destinations.remove("hook");
  expect(await reader.queries.list()).toMatchObject([{ action: "read", send: null }]);
  await reader.destinations.add({ name: "hook", url: hook.address });
  await publish(["tern-1"]);
  expect(await sent()).toEqual([]);
});

test("a rule that matches only the whole article sends a new entry, and not a first one", async () => {
  const { reader, site, hook, sent } = await withRule();
  const body = `<article><p>${"A tern dives at low tide. ".repeat(40)}</p></article>`;
  const post = (name) => item(name, { url: site.set(`/${name}`, { headers: { "content-type": "text/html" }, body }) });
  const { id } = await reader.subscribe(site.set("/short", rss([post("first")], { title: "Short" })));
  await reader.edit(id, { fullText: true });
  site.set("/short", rss([post("new"), post("first")], { title: "Short" }));
  await reader.refresh({ all: true });
  expect(hook.got).toHaveLength(1);
  expect(await sent()).toEqual(["new"]);
  expect(await reader.countEntries({ feed: id, query: "tern" })).toBe(2);
});

test("a restored destination sends nothing old, and reaches a private address only once it is tested", async () => {
  const { reader, ids, hook, publish, site } = await withRule({}, { onStar: true, token: "t0ken" });
  hook.answer = 500;
  await reader.mark("starred", ids);
  await publish(["tern-1", "old-tern"]);
  const file = join(scratchFolder(), "all.jsonl.gz");
  await reader.transfer.exportTo(file);

  hook.answer = 200;
  hook.got.length = 0;
  const { reader: restored } = await testReader();
  for (const _ of ["once", "again"]) await restored.transfer.importFile(file);
  await restored.refresh({ all: true });
  expect(await restored.destinations.list()).toMatchObject([{ name: "hook", onStar: true, pending: 0 }]);
  site.set("/feed?key=feedsecret", rss(["tern-2", "tern-1", "old-tern"]));
  await restored.refresh({ all: true });
  expect(await restored.destinations.deliveries()).toMatchObject([{ error: expect.stringMatching(/Test it once/) }]);
  expect(hook.got).toEqual([]);

  await restored.destinations.test("hook");
  await restored.refresh();
  expect(hook.got).toMatchObject([{}, { title: "tern-2", headers: { authorization: "Bearer t0ken" } }]);
});
