import { expect, test } from "vitest";
import { household, label, state } from "./setup.js";

test("a label on an item is a tag: listed, counted, streamed, marked, renamed and removed", async () => {
  const { google, reader, idOf } = await household();
  const [i, later] = [await idOf("Roses"), label("Später")];
  await google.post("edit-tag", { i, a: [later, label("b")] });
  await google.post("edit-tag", { i, r: label("B") });
  expect(await reader.entry(i)).toMatchObject({ tags: ["Später"], read: false });
  expect((await google.get("tag/list")).tags).toContainEqual({ id: later, type: "tag", unread_count: 1 });
  expect((await google.get("unread-count")).unreadcounts).toContainEqual(
    expect.objectContaining({ id: later, count: 1 }),
  );
  expect((await google.post("stream/items/contents", { i })).items[0].categories).toContain(later);
  expect(await google.titles(later)).toEqual(["Roses"]);
  await google.post("mark-all-as-read", { s: later });
  expect(await google.titles(state("read"))).toEqual(["Roses"]);
  await google.post("rename-tag", { s: later, dest: label("Now") });
  expect(await reader.entry(i)).toMatchObject({ tags: ["Now"] });
  await google.post("disable-tag", { s: label("Now") });
  expect(await reader.tags.list()).toEqual([]);
});

test("a label that is a folder and a tag means the folder, and removing it spares the tag", async () => {
  const { google, reader, idOf } = await household();
  await reader.tags.change([await idOf("Roses")], { add: ["Home & Garden"] });
  expect(await google.titles(label("Home & Garden"))).toEqual(["Roses", "Tulips"]);
  expect((await google.get("tag/list")).tags).toHaveLength(2);
  await google.post("disable-tag", { s: label("Home & Garden") });
  expect(await reader.tags.list()).toHaveLength(1);
});

test("NetNewsWire, which takes every label for a folder, is listed no tags", async () => {
  const { google, reader, idOf } = await household();
  await reader.tags.change([await idOf("Roses")], { add: ["a"] });
  const { body } = await google.call("tag/list", undefined, { "user-agent": "NetNewsWire (RSS Reader)" });
  expect(body.tags.map(({ id }) => id)).not.toContain(label("a"));
});

test("a removed feed's tagged entry still has a feed that is listed", async () => {
  const { google, reader, idOf, garden } = await household();
  await reader.tags.change([await idOf("Roses")], { add: ["a"] });
  await reader.remove(garden.id);
  const [{ origin }] = (await google.get(`stream/contents/${label("a")}`)).items;
  expect((await google.get("subscription/list")).subscriptions.map(({ id }) => id)).toContain(origin.streamId);
  expect(await google.titles(origin.streamId)).toEqual(["Roses"]);
});

test("a quiet feed's entries stay unread for apps", async () => {
  const { google, fever, reader, garden } = await household();
  await reader.edit(garden.id, { quiet: true });
  expect(await google.ids({ s: state("reading-list"), xt: state("read") })).toHaveLength(3);
  expect((await fever("unread_item_ids")).unread_item_ids.split(",")).toHaveLength(3);
});
