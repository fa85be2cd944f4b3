// Each app's sequence of calls, with the JSON types that its decoder insists on.
import { expect, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import {
  batches,
  expectShape,
  feverKey,
  googleClient,
  household,
  ITEM,
  label,
  longId,
  numbered,
  send,
  state,
} from "./setup.js";

const [ALL, READ, STARRED] = ["reading-list", "read", "starred"].map(state);
const MONTH = 30 * 86_400;
const CATEGORIES = [{ id: "string", label: "string" }];

/** 1,104 entries: among them a notice, and a star whose feed was removed. */
async function busyHousehold() {
  const home = await household();
  await home.poll("/garden", rss([...numbered(1100), ...home.gardenItems]));
  await home.poll("/bare", 410);
  await home.reader.mark("starred", [await home.idOf("", home.bare.id)]);
  await home.reader.remove(home.bare.id);
  return home;
}

/** Fetches items so many at a time. Each must come, with the id asked for and a listed feed. */
async function contents(google, ids, { size, spell, subscriptions, T }) {
  const answers = await Promise.all(
    batches(ids, size).map((batch) => google.post("stream/items/contents", { T, output: "json", i: batch.map(spell) })),
  );
  for (const { items, ...envelope } of answers) {
    // The first and the last few hold every kind of entry.
    const some = [...items.slice(0, 3), ...items.slice(-3)];
    expectShape({ ...envelope, items: some }, { id: "string", updated: "integer", items: [ITEM] });
  }
  const items = answers.flatMap((answer) => answer.items);
  expect(items.map(({ id }) => id)).toEqual(ids.map(longId));
  const listed = subscriptions.map(({ id }) => id);
  expect(items.filter(({ origin }) => !listed.includes(origin.streamId))).toEqual([]);
  return items;
}

test("NetNewsWire syncs, asks for news since the last Date, marks, and adds a feed", async () => {
  const { google, reader, site, poll, clock } = await busyHousehold();
  const T = await google.get("token");
  expect(T).toMatch(/^[\da-f]+$/);
  const lists = { "tag/list": { tags: [{ id: "string" }] } };
  lists["subscription/list"] = { subscriptions: [{ id: "string", url: "string", categories: CATEGORIES }] };
  const etags = {};
  for (const [path, shape] of Object.entries(lists)) {
    const { body, headers } = await google.call(`${path}?output=json`);
    expectShape(body, shape);
    etags[path] = { "if-none-match": headers.get("etag") };
    expect((await google.call(`${path}?output=json`, undefined, etags[path])).status).toBe(304);
  }
  const { subscriptions } = await google.get("subscription/list");
  clock.advance(60_000);
  const date = Date.parse((await google.call(`stream/items/ids?s=${ALL}&n=1000`)).headers.get("date")) / 1000;
  const ids = await google.ids({ s: ALL, n: 1000, ot: date - 3 * MONTH });
  expect([ids.length, (await google.ids({ s: ALL, n: 1000, xt: READ })).length]).toEqual([1104, 1104]);
  expect(await google.ids({ s: STARRED, n: 1000 })).toHaveLength(1);
  await contents(google, ids, { size: 150, spell: longId, subscriptions, T });

  const marked = ids.slice(0, 1000).map((id) => `i=${longId(id)}`);
  expect(await google.post("edit-tag", `T=${T}&${marked.join("&")}&a=${READ}`)).toBe("OK");
  expect(await google.ids({ s: ALL, n: 1000, xt: READ })).toHaveLength(104);
  await poll("/garden", rss(["News", "Post 0"]));
  expect(await google.titles(ALL, { ot: date })).toEqual(["News"]);

  const added = await google.post("subscription/quickadd", { T, quickadd: site.set("/new", rss(["First"])) });
  expectShape(added, { numResults: "integer", streamId: "string" });
  const again = await google.call("subscription/list?output=json", undefined, etags["subscription/list"]);
  expect(again.body.subscriptions.map(({ id }) => id)).toContain(added.streamId);
  await google.post("subscription/edit", `T=${T}&s=${added.streamId}&ac=edit&a=user/-/label/A%20B&t=Mine`);
  expect(await google.ids({ s: added.streamId, ot: date - 3 * MONTH })).toHaveLength(1);
  expect(await reader.feed(site.url("/new"))).toMatchObject({ folder: "A B", title: "Mine" });
});

test("Capy Reader syncs with calls at once, fetches a label whole, and moves a feed without r", async () => {
  const { google, reader, site, garden } = await busyHousehold();
  const { subscriptions } = await google.get("subscription/list");
  const names = { id: "string", title: "string", url: "string", htmlUrl: "string", iconUrl: "string" };
  expectShape(subscriptions, [{ ...names, categories: CATEGORIES }]);
  expect((await google.get("tag/list")).tags).toEqual([
    { id: STARRED },
    { id: label("Home & Garden"), type: "folder" },
  ]);
  const T = await google.get("token");
  const starred = await google.ids({ s: STARRED, n: 10_000 });
  const unread = await google.ids({ s: ALL, n: 10_000, xt: READ });
  await contents(google, unread, { size: 250, spell: longId, subscriptions, T });
  const filed = await google.ids({ s: label("Home & Garden"), n: 10_000 });
  expect(await contents(google, filed, { size: 10_000, spell: longId, subscriptions, T })).toHaveLength(1102);
  await google.post("edit-tag", { T, i: unread.slice(0, 1000).map(longId), a: READ });
  await google.post("edit-tag", { T, i: starred.map(longId), r: STARRED });
  expect(await google.ids({ s: READ, n: 10_000 })).toEqual(unread.slice(0, 1000));
  expect(await google.get("stream/items/ids", { s: STARRED })).toEqual({ itemRefs: [] });

  const query = site.set("/new", rss(["First"]));
  const added = await google.post("subscription/quickadd", { T, quickadd: query });
  expect(added).toEqual({ numResults: 1, query, streamId: expect.any(String), streamName: "Garden Notes" });
  await google.post("subscription/edit", { T, ac: "edit", s: `feed/${garden.id}`, a: label("Yard"), t: garden.title });
  expect((await reader.feed(garden.id)).folder).toBe("Yard");
});

test("Read You syncs by decimal ids, and sends quickadd twice", async () => {
  const { url, appPassword, reader, site, clock } = await busyHousehold();
  const google = await googleClient(url, "owner", appPassword, {
    output: "json",
    client: "ReadYou",
    service: "reader",
  });
  const T = await google.get("token");
  const user = { userId: "string", userName: "string", userProfileId: "string", userEmail: "string" };
  expectShape(await google.get("user-info"), user);
  const { subscriptions } = await google.get("subscription/list");
  expectShape(subscriptions, [{ id: "string", url: "string", htmlUrl: "string" }]);
  for (const { id } of subscriptions) expect(id).toMatch(/^feed\/\d+$/);
  const unread = await google.ids({ s: ALL, xt: READ, n: 10_000 });
  expect(await google.ids({ s: STARRED, n: 10_000 })).toHaveLength(1);
  await contents(google, unread, { size: 100, spell: String, subscriptions, T });
  await google.post("edit-tag", { i: unread.slice(0, 500), a: READ, T });
  const ot = clock.now().getTime() / 1000 - MONTH;
  for (const query of [{ s: READ }, { s: ALL, it: READ }]) {
    expect(new Set(await google.ids({ ...query, ot, n: 10_000 }))).toEqual(new Set(unread.slice(0, 500)));
  }
  const quickadd = site.set("/new?a=1&b=2", rss(["First"]));
  const { streamId } = await google.post(`subscription/quickadd?quickadd=${quickadd}`, { quickadd, T });
  expect(await google.ids({ s: streamId, n: 10_000 })).toHaveLength(1);
  expect((await reader.feed(streamId.slice(5))).url).toBe(quickadd);
});

test("Reeder's bare hex ids and T=x are understood", async () => {
  const { google, reader } = await busyHousehold();
  const { subscriptions } = await google.get("subscription/list");
  const spell = (id) => longId(id).slice(-16);
  const ids = await google.ids({ s: ALL, xt: READ, n: 1000 });
  const items = await contents(google, ids, { size: 100, spell, subscriptions, T: "x" });
  await google.post("edit-tag", { i: spell(ids[20]), a: READ, T: "x" });
  expect(await titles(reader, { unread: false })).toEqual([items[20].title]);
});

test("Newsboat's freshrss mode reads JSON streams, and marks with a token that ends in a line break", async () => {
  const { google, reader, garden } = await household();
  const { items } = (await google.call(`stream/contents/feed%2F${garden.id}?n=20`)).body;
  expectShape(items, [ITEM]);
  const T = `${await google.get("token")}\n`;
  expect(await google.post("edit-tag", `i=${items[0].id}&a=${STARRED}&ac=edit&T=${T}`)).toBe("OK");
  expect((await google.call(`stream/contents/${STARRED}`)).body.items).toHaveLength(1);
  expect(await google.post("mark-all-as-read", `s=feed/${garden.id}&T=${T}`)).toBe("OK");
  expect((await reader.feed(garden.id)).unread).toBe(0);
});

test("Read You syncs by Fever: every feed has a group, pages are full, and marks are in the query", async () => {
  const { url, appPassword, reader } = await busyHousehold();
  const fever = async (query) =>
    (await send(`${url}/fever/?api=&${query}`, { api_key: feverKey("owner", appPassword) })).body;
  const common = { api_version: "integer", auth: "integer", last_refreshed_on_time: "integer" };
  const feeds_groups = [{ group_id: "integer", feed_ids: "string" }];
  const [groups, feeds] = [await fever("groups"), await fever("feeds")];
  expectShape(groups, { ...common, feeds_groups, groups: [{ id: "integer", title: "string" }] });
  const numbers = { id: "integer", favicon_id: "integer", is_spark: "integer", last_updated_on_time: "integer" };
  expectShape(feeds, { feeds_groups, feeds: [{ ...numbers, title: "string", url: "string", site_url: "string" }] });
  for (const { id } of [...groups.groups, ...feeds.feeds]) expect(id > 0 && id < 2 ** 31).toBe(true);
  const grouped = feeds.feeds_groups.flatMap(({ feed_ids }) => feed_ids.split(",").map(Number));
  expect(new Set(grouped)).toEqual(new Set(feeds.feeds.map(({ id }) => id)));
  expectShape(await fever("favicons"), { favicons: [{ id: "integer", data: "string" }] });

  const items = [];
  for (let page = numbered(50); page.length === 50; items.push(...page)) {
    page = (await fever(`items&since_id=${items.at(-1)?.id ?? ""}`)).items;
  }
  const flags = { is_saved: "integer", is_read: "integer", created_on_time: "integer" };
  const texts = { title: "string", author: "string", html: "string", url: "string" };
  expectShape(items, [{ id: "integer", feed_id: "integer", ...flags, ...texts }]);
  expect(items.filter(({ feed_id }) => grouped.includes(feed_id))).toHaveLength(1104);
  await fever(`mark=item&as=read&id=${items[0].id}`);
  expect((await reader.entry(items[0].id)).read).toBe(true);
  expect((await fever("unread_item_ids")).unread_item_ids.split(",")).toHaveLength(1103);
  expect((await fever("saved_item_ids")).saved_item_ids).toMatch(/^\d+$/);
});
