import { expect, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import { feverClient, feverKey, household, numbered, seconds, send, titlesOf } from "./setup.js";

test("a wrong key gets 200 with auth 0, until there have been too many", async () => {
  const { url, fever, logged } = await household();
  const guess = () => send(`${url}/fever/?api&items`, { api_key: feverKey("owner", "wrong") });
  const { status, body } = await guess();
  expect([status, body]).toEqual([200, { api_version: 3, auth: 0 }]);
  expect((await Promise.all(numbered(40).map(guess))).map((answer) => answer.status)).toContain(429);
  expect((await fever()).auth).toBe(1);
  expect(JSON.stringify(logged)).not.toContain(feverKey("owner", "wrong"));
});

test("the key may be in capitals and in a multipart form, at each address", async () => {
  const { url, appPassword, clock } = await household();
  const body = new FormData();
  body.set("api_key", feverKey("owner", appPassword).toUpperCase());
  for (const path of ["/fever", "/fever/", "/api/fever.php"]) {
    const answer = await (await fetch(`${url}${path}?api`, { method: "POST", body })).json();
    expect(answer).toEqual({ api_version: 3, auth: 1, last_refreshed_on_time: seconds(clock.now()) });
  }
});

test("a broken or oversized body and a senseless mark are refused", async () => {
  const { url, appPassword } = await household();
  const post = async (fields, headers = {}) => (await send(`${url}/fever/?api`, fields, headers)).status;
  expect(await post("x", { "content-type": "multipart/form-data; boundary=b" })).toBe(400);
  expect(await post("x".repeat(200_000))).toBe(413);
  const api_key = feverKey("owner", appPassword);
  expect(await post({ api_key, mark: "group", as: "read", id: "" })).toBe(400);
  expect(await post({ api_key, mark: "item", as: "liked", id: 1 })).toBe(400);
});

test("items are paged up from since_id and down from max_id, or picked by id", async () => {
  const { fever, poll } = await household();
  await poll("/garden", rss(numbered(60)));
  const ids = async (query) => (await fever(`items&${query}`)).items.map(({ id }) => id);
  const first = await ids("");
  const all = [...first, ...(await ids(`since_id=${first.at(-1)}`))];
  expect([first.length, new Set(all).size, (await fever("items")).total_items]).toEqual([50, 63, 63]);
  expect(all).toEqual(all.toSorted((a, b) => a - b));
  expect(await ids("max_id=0")).toEqual(all.toReversed().slice(0, 50));
  expect(await ids("max_id=9223372036854775807")).toEqual(await ids("max_id=0"));
  expect(await ids(`max_id=${all[2]}`)).toEqual([all[1], all[0]]);
  expect(await ids(`with_ids=${all[5]},999,${all[1]},`)).toEqual([all[5], all[1]]);
  expect(await ids(`with_ids=${all}`)).toHaveLength(50);
});

test("a mark sets its state, and is answered with the list that it changed", async () => {
  const { fever, idOf } = await household();
  const id = await idOf("Roses");
  const mark = (as) => fever("", { mark: "item", id, as });
  for (const _twice of [1, 2]) expect((await mark("saved")).saved_item_ids).toBe(`${id}`);
  expect((await mark("read")).unread_item_ids.split(",")).not.toContain(`${id}`);
  const [roses] = (await fever(`items&with_ids=${id}`)).items;
  expect(roses).toMatchObject({ is_read: 1, is_saved: 1, html: expect.stringContaining("https://example.org/a.mp3") });
  expect((await mark("unsaved")).saved_item_ids).toBe("");
  expect((await mark("unread")).unread_item_ids.split(",")).toContain(`${id}`);
});

test("marking a feed or a group spares other feeds and what arrived after `before`", async () => {
  const { fever, reader, poll, clock, garden, gardenItems } = await household();
  const before = seconds(clock.now());
  await poll("/garden", rss(["Later", ...gardenItems]));
  async function unreadAfter(mark, id, time = before) {
    await fever("", { mark, id, as: "read", before: time });
    return titles(reader, { unread: true });
  }
  expect(await unreadAfter("group", -1)).toHaveLength(4);
  const unfiled = (await fever("groups")).groups.find(({ title }) => title === "Unfiled");
  expect(await unreadAfter("group", unfiled.id)).toEqual(["Later", "Roses", "Tulips"]);
  expect(await unreadAfter("feed", garden.id)).toEqual(["Later"]);
  expect(await unreadAfter("group", 0, seconds(clock.now()))).toEqual([]);
});

test("unread_recently_read takes back the last ten minutes' read marks", async () => {
  const { fever, reader, idOf, clock } = await household();
  await fever("", { mark: "item", as: "read", id: await idOf("Roses") });
  clock.advance(11 * 60_000);
  await fever("", { mark: "item", as: "read", id: await idOf("Tulips") });
  await fever("", { unread_recently_read: 1 });
  expect(await titles(reader, { unread: false })).toEqual(["Roses"]);
});

test("a group keeps its id when other folders come", async () => {
  const { fever, reader, bare } = await household();
  const group = (await fever("groups")).groups.find(({ title }) => title === "Home & Garden");
  await reader.edit(bare.id, { folder: "Attic" });
  expect((await fever("groups")).groups).toContainEqual(group);
});

test("favicons are fetched for someone who never opens the web app", async () => {
  const { fever, site, bare } = await household();
  const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  site.set("/favicon.ico", { headers: { "content-type": "image/png" }, body: Buffer.from(png, "base64") });
  const favicons = async () => (await fever("favicons&links")).favicons;
  await expect.poll(favicons, { timeout: 20_000 }).toEqual([{ id: bare.id, data: `image/png;base64,${png}` }]);
});

test("notices, stars of removed feeds and merged entries each have a listed feed", async () => {
  const { fever, reader, poll, bare, idOf, mergeMirror, url } = await household();
  const { entryId } = await mergeMirror();
  await reader.mark("starred", [await idOf("")]);
  await poll("/bare", 410);
  await reader.remove(bare.id);
  const { feeds, items, feeds_groups } = await fever("feeds&items");
  const grouped = feeds_groups.flatMap(({ feed_ids }) => feed_ids.split(",").map(Number));
  expect(new Set(items.map(({ feed_id }) => feed_id))).toEqual(new Set(grouped));
  expect(titlesOf(feeds)).toEqual(["Godwit notices", "Garden Notes", "Stars of removed feeds"]);
  expect(items.at(-1)).toMatchObject({ title: "“Bare” is gone", url: `${url}/notices` });
  expect((await fever(`items&with_ids=${entryId}`)).items).toMatchObject([{ id: entryId, title: "Roses" }]);
});

test("a page is full although a removed feed's unstarred entries are left out", async () => {
  const { fever, reader, poll, garden, idOf } = await household();
  const roses = await idOf("Roses");
  await reader.mark("starred", [roses]);
  await reader.remove(garden.id);
  await reader.mark("unstarred", [roses]);
  await poll("/bare", rss(numbered(55), { title: "Bare" }));
  const { items } = await fever("items");
  expect([items.length, titlesOf(items).includes("Roses")]).toEqual([50, false]);
});

test("another user's key shows nothing of the owner's", async () => {
  const { url, addUser, idOf } = await household();
  const ann = feverClient(url, "ann", (await addUser("ann")).appPassword);
  const answer = await ann(`feeds&unread_item_ids&items&with_ids=${await idOf("Roses")}`);
  expect(answer).toMatchObject({ auth: 1, feeds: [], items: [], total_items: 0, unread_item_ids: "" });
});
