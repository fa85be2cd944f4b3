import { expect, test } from "vitest";
import { atom, item, redirect, rss } from "../support/feed-server.js";
import { story } from "../support/story.js";

// Entries that share a key and are not the same, and the reverse.

const numbered = (title) => ({ id: "1", title, body: `About ${title}.` });

test("another feed's entry 1, behind a 301, overwrites nothing", async () => {
  const s = await story(atom([numbered("Soup")]));
  await s.mark("starred", "Soup");
  await s.poll(redirect(301, s.server.set("/other", atom([numbered("Poker")], { id: "urn:b", title: "Casino" }))));
  expect([(await s.feed()).status, await s.all()]).toEqual(["held", ["Soup"]]);
  await s.reader.answer((await s.reader.notices())[0].id, "same");
  expect([await s.all(), await s.starred()]).toEqual([["Poker", "Soup"], ["Soup"]]);
});

test.each([
  ["a link", (title, day) => ({ title, url: "https://example.org/", date: `2026-02-0${day}` })],
  ["a guid", numbered],
])("a merge keeps two entries that share only %s", async (_, entry) => {
  const s = await story(rss([entry("Fix", 2)]));
  const other = await s.reader.subscribe(s.server.set("/new", rss([entry("Outage", 1)])));
  await s.reader.pause(other.id);
  await s.poll(redirect(301, "/new"));
  s.server.set("/new", rss([]));
  await s.reader.answer((await s.reader.notices())[0].id, "same");
  expect([(await s.reader.feeds()).length, (await s.all()).sort()]).toEqual([1, ["Fix", "Outage"]]);
});

test("a merge keeps the names and interval of the older subscription", async () => {
  const s = await story(rss(["A"]));
  await s.reader.edit(s.id, { title: "Mine", folder: "Kept", interval: 90 });
  await s.reader.addSubscriptions([
    { url: s.server.set("/old", redirect(301, "/feed")), title: "Garden Notes", folder: "Old" },
  ]);
  await s.reader.refresh();
  expect(await s.reader.feeds()).toMatchObject([{ title: "Mine", folder: "Kept", interval: 90, unread: 1 }]);
});

test("a status feed without guids brings news under a title that it has used before", async () => {
  const status = (title, body, day) => rss([{ title, body, url: "https://example.org/", date: `2026-02-0${day}` }]);
  const s = await story(status("Down", "Disk", 1));
  await s.poll(status("Up", "Mended", 2));
  await s.poll(status("Down", "Fire", 3));
  expect(await s.all()).toEqual(["Down", "Up", "Down"]);
});

test("what is missing from a cut-off document is not taken for an entry that it does list", async () => {
  const [one, two] = ["T1", "T2"].map((name) => item(name, { date: "2026-02-01", body: "Read more." }));
  const s = await story(rss([one]));
  await s.mark("starred", "T1");
  await s.poll(rss([two, one]).slice(0, -60));
  await s.poll(rss([two, one]));
  expect([await s.all(), await s.starred()]).toEqual([["T2", "T1"], ["T1"]]);
});

test("an edit of title, link, text and time of last change is still an edit", async () => {
  const version = (name, day) =>
    atom([item(name, { id: "urn:post", extra: `<updated>2026-02-0${day}T00:00:00Z</updated>` })]);
  const s = await story(version("Draft", 1));
  await s.poll(version("Final", 2));
  expect(await s.all()).toEqual(["Final"]);
});

test("a new entry goes on top although the clock has stood still", async () => {
  const s = await story(rss(["A"]));
  await s.poll(rss([item("B", { date: "2020-01-01" }), "A"]), 0);
  expect(await s.all()).toEqual(["B", "A"]);
});

test.each([null, "https://example.org/"])("an episode that reuses a guid is news, with the link %s", async (url) => {
  const episode = (n) =>
    item(`Ep ${n}`, { id: "1", url, date: `2026-01-0${n}`, extra: `<enclosure url="https://example.org/${n}.mp3"/>` });
  const s = await story(rss([episode(1)]));
  await s.mark("read", "Ep 1");
  await s.poll(rss([episode(2)]));
  expect([await s.all(), await s.unread()]).toEqual([["Ep 2", "Ep 1"], ["Ep 2"]]);
});

test("an edit during a pause is still an edit", async () => {
  const s = await story(rss([item("Draft", { id: "1", url: null })]));
  await s.reader.pause(s.id);
  await s.reader.resume(s.id);
  await s.poll(rss([item("Final", { id: "1", url: null })]));
  expect(await s.all()).toEqual(["Final"]);
});
