import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { parseFeed, writeRedirect } from "../../src/formats/index.js";
import { staticFiles, writeStaticFiles } from "../../src/publish/index.js";

const root = mkdtempSync(join(tmpdir(), "godwit-static-"));
afterAll(() => rmSync(root, { recursive: true }));

const entries = [{ id: "tag:example.org,2024:storm/1", title: "Landfall", published: new Date("2024-05-01") }];
const feed = { id: "tag:example.org,2024:storm", title: "Storm", entries };
const files = (state, baseUrl = "https://example.org/feeds") => staticFiles("storm", { feed, state, baseUrl });

test("each of the three files names its own address, and keeps the ids on any host", () => {
  expect(files().map(({ name }) => name)).toEqual(["storm.atom", "storm.rss", "storm.json"]);
  for (const { name, text } of files(undefined, "https://ann:secret@example.net/a/")) {
    expect(parseFeed(text)).toMatchObject({ id: feed.id, selfUrl: `https://example.net/a/${name}`, entries });
    expect(checkFeed(text)).toEqual([]);
  }
});

test("a finished feed's files carry the end marker", () => {
  const markers = files({ status: "finished" }).map(({ text }) => parseFeed(text).ended);
  expect(markers).toEqual(["podcast:updateFrequency", "podcast:updateFrequency", "expired"]);
});

test.each([
  [{ status: "moved", location: "https://example.net/new" }, writeRedirect("https://example.net/new")],
  [{ status: "deleted" }, writeRedirect()],
])("%j is an XML-level redirect on request, or where no feed is given", (state, redirect) => {
  for (const options of [{ feed, xmlRedirect: true }, {}]) {
    const written = staticFiles("storm", { state, baseUrl: "https://example.org/", ...options });
    expect(written.map(({ text }) => text)).toEqual([redirect, redirect, redirect]);
  }
});

test("a finished feed that is no podcast has nothing of iTunes, and a podcast has Apple's marker", () => {
  const state = { status: "finished" };
  for (const { text } of files(state)) expect([/itunes/i.test(text), checkFeed(text)]).toEqual([false, []]);
  const podcast = { ...feed, itunes: { image: "https://example.org/a.jpg" } };
  const [, rss] = staticFiles("storm", { feed: podcast, state, baseUrl: "https://example.org/" });
  expect(parseFeed(rss.text).ended).toBe("itunes:complete");
});

test("a moved feed keeps its id and entries, and its newest entry names the new address", () => {
  const state = { status: "moved", location: "https://example.net/new?a=1&b=2" };
  const ids = files(state).map(({ text }) => {
    const read = parseFeed(text);
    expect(read).toMatchObject({ id: feed.id, newUrl: state.location, entries: [{ url: state.location }, ...entries] });
    expect(read.entries[0].published > entries[0].published).toBe(true);
    expect([read.ended, checkFeed(text)]).toEqual([undefined, []]);
    return read.entries[0].id;
  });
  expect(new Set(ids).size).toBe(1);
  expect(staticFiles("storm", { feed, state, baseUrl: "https://example.org/feeds", now: new Date("2030") })).toEqual(
    files(state),
  );
  const since = new Date("2024-06-01");
  expect(parseFeed(files({ ...state, since })[0].text).entries[0]).toMatchObject({ id: ids[0], published: since });
});

test.each([
  { status: "deleted", since: new Date("2024-06-01") },
  { status: "finished", sunset: new Date("2024-06-01") },
])("%j leaves only the farewell and the end marker", (state) => {
  for (const { text } of files(state)) {
    expect(parseFeed(text)).toMatchObject({
      id: feed.id,
      ended: expect.any(String),
      entries: [{ title: "Storm has ended", published: new Date("2024-06-01") }],
    });
    expect([/Landfall|itunes/i.test(text), checkFeed(text)]).toEqual([false, []]);
  }
});

test("only the files that have changed are touched", async () => {
  const folder = join(root, "site", "feeds");
  const names = files().map(({ name }) => name);
  expect(await writeStaticFiles(folder, files())).toEqual({ written: names, unchanged: [] });
  utimesSync(join(folder, "storm.rss"), 1000, 1000);
  expect(await writeStaticFiles(folder, files())).toEqual({ written: [], unchanged: names });
  expect(statSync(join(folder, "storm.rss")).mtimeMs).toBe(1_000_000);
  await writeStaticFiles(folder, files({ status: "deleted" }));
  expect(readFileSync(join(folder, "storm.rss"), "utf8")).toContain("Storm has ended");
  expect(readdirSync(folder).sort()).toEqual(names.sort());
});

test("a write that fails is reported, and leaves no draft behind", async () => {
  const folder = join(root, "blocked");
  mkdirSync(join(folder, "storm.atom"), { recursive: true });
  await expect(writeStaticFiles(folder, files())).rejects.toMatchObject({ code: "cannot-write" });
  expect(readdirSync(folder)).toEqual(["storm.atom"]);
});

test.each(["../up", "a/b", "a\\b", ".hidden", ""])("%j cannot name a file", async (name) => {
  expect(() => staticFiles(name, { feed, baseUrl: "https://example.org/" })).toThrow("file's name");
  await expect(writeStaticFiles(join(root, "names"), [{ name, text: "" }])).rejects.toThrow("file's name");
});
