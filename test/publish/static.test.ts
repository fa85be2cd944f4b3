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
  expect(markers).toEqual(["itunes:complete", "itunes:complete", "expired"]);
});

test.each([
  [{ status: "moved", location: "https://example.net/new" }, writeRedirect("https://example.net/new")],
  [{ status: "deleted" }, writeRedirect()],
])("%j is an XML-level redirect under each old name", (state, redirect) => {
  expect(files(state).map(({ text }) => text)).toEqual([redirect, redirect, redirect]);
});

test("only the files that have changed are touched", async () => {
  const folder = join(root, "site", "feeds");
  const names = files().map(({ name }) => name);
  expect(await writeStaticFiles(folder, files())).toEqual({ written: names, unchanged: [] });
  utimesSync(join(folder, "storm.rss"), 1000, 1000);
  expect(await writeStaticFiles(folder, files())).toEqual({ written: [], unchanged: names });
  expect(statSync(join(folder, "storm.rss")).mtimeMs).toBe(1_000_000);
  await writeStaticFiles(folder, files({ status: "deleted" }));
  expect(readFileSync(join(folder, "storm.rss"), "utf8")).toBe(writeRedirect());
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
