import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseFeed } from "../../src/formats/parse.js";
import { FEED_FORMATS } from "../../src/formats/write/input.js";
import { sandbox } from "../support/command.js";
import { feedServer, item, rss } from "../support/feed-server.js";

const valid = rss(["a", "b"], { extra: "<description>Notes</description>" });

test("parse, check and convert read a URL or standard input, and make no database", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  for (const source of ["-", server.set("/a", valid)]) {
    const options = { input: valid, env: { GODWIT_DB: "" } };
    expect(await godwit.json(["parse", source], options)).toMatchObject({ format: "rss", title: "Garden Notes" });
    expect(await godwit.json(["check", source], options)).not.toContainEqual(
      expect.objectContaining({ level: "error" }),
    );
    expect(await godwit.json(["convert", source, "--to", "atom"], options)).toMatchObject({
      format: "atom-1.0",
      entries: 2,
    });
  }
  expect(readdirSync(godwit.folder)).toEqual([]);
});

test("check ends with 1 on an error, and still prints its findings", async () => {
  const input = valid.replace("</item>", "<pubDate>soon</pubDate></item>");
  const { status, stdout } = await sandbox().run(["check", "-", "--json"], { input });
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toContainEqual(expect.objectContaining({ level: "error", code: "invalid-date" }));
});

test.each(FEED_FORMATS)("convert writes %s that reads back", async (format) => {
  const godwit = sandbox();
  await godwit.json(["convert", "-", "--to", format, "-o", "out"], { input: rss(["a", "b"]) });
  const feed = parseFeed(readFileSync(join(godwit.folder, "out")));
  expect([`${feed.format}-${feed.version}`, ...feed.entries.map(({ title }) => title)]).toEqual([format, "a", "b"]);
});

test.each(["rss", "json"])("convert to %s escapes a direction override, and loses nothing by it", async (format) => {
  const body = "<p>one \u202etwo</p>";
  const { stdout } = await sandbox().run(["convert", "-", "--to", format], { input: rss([item("a", { body })]) });
  expect(stdout).not.toContain("\u202e");
  const [entry] = parseFeed(stdout).entries;
  expect(entry.content ?? entry.summary).toBe(body);
});

test("a converted feed never holds the password that fetched it", async () => {
  const url = (await feedServer()).set("/a", valid).replace("//", "//me:hunter2@");
  const { status, stdout } = await sandbox().run(["convert", url, "--to", "atom"]);
  expect(status).toBe(0);
  expect(stdout).not.toContain("hunter2");
});

test("check --against ends with 1 only where subscribers would see entries again", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const run = (input) => godwit.run(["check", "-", "--against", server.set("/old", valid)], { input });
  expect(await run(rss(["c", "a", "b"]))).toMatchObject({ status: 0 });
  const { status, stdout } = await run(valid.replaceAll("id-", "post/"));
  expect([status, stdout]).toEqual([1, expect.stringMatching(/2 entries again.*keep id-a {2}not post\/a/s)]);
});

test("check takes a page that is a file to the feed beside it", async () => {
  const godwit = sandbox();
  writeFileSync(
    join(godwit.folder, "index.html"),
    '<html><link rel="alternate" type="application/rss+xml" href="/a.xml">',
  );
  writeFileSync(join(godwit.folder, "a.xml"), valid.replace("</item>", "<pubDate>soon</pubDate></item>"));
  expect(await godwit.run(["check", "index.html"])).toMatchObject({
    stderr: expect.stringContaining("a.xml"),
    stdout: expect.stringContaining("[invalid-date]"),
  });
});

test("convert keeps an unknown element, or names it", async () => {
  const url = (await feedServer()).set("/a", rss(["a"], { extra: '<g:at xmlns:g="urn:g">5</g:at>' }));
  const to = (format) => sandbox().run(["convert", url, "--to", format]);
  expect(await to("atom")).toMatchObject({ stdout: expect.stringContaining("<g:at>5</g:at>") });
  expect(await to("json")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Left out of the json-1.1: <g:at>"),
  });
});
