import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { version } from "../../src/installation.js";
import { sandbox } from "../support/command.js";
import { feedServer, rss } from "../support/feed-server.js";

const ONE_LINE = /^godwit: [^\n]+\n$/;
const STEERING = /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/u;

test("--version prints the version, and every command's help has examples", async () => {
  const godwit = sandbox();
  expect((await godwit.run(["--version"])).stdout).toBe(`${version}\n`);
  const { status, stdout } = await godwit.run(["--help"]);
  expect(status).toBe(0);
  const names = [...stdout.matchAll(/^ {2}(?!godwit|help)([a-z][a-z-]+) /gm)].map(([, name]) => name);
  expect(names).toContain("undo-move");
  for (const name of names) expect((await godwit.run([name, "--help"])).stdout, name).toMatch(/Examples:\n {2}godwit /);
  expect(readdirSync(godwit.folder)).toEqual([]);
}, 120_000);

test("help takes a subcommand's name too", async () => {
  const { status, stdout } = await sandbox().run(["help", "user", "add"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Usage: godwit user add /);
});

test("the database is --db on either side of the command, else GODWIT_DB, else in the data folder", async () => {
  const godwit = sandbox();
  await godwit.json(["--db", "before.db", "feeds"]);
  expect((await godwit.run(["feeds", "--db=~/after.db", "--json", "--user", "owner"])).stdout).toBe("[]\n");
  expect(readdirSync(godwit.folder)).toEqual(["after.db", "before.db"]);
  await godwit.json(["feeds"]);
  expect(existsSync(godwit.database)).toBe(true);
  await godwit.json(["feeds"], { env: { GODWIT_DB: "" } });
  expect(existsSync(join(godwit.folder, "data/godwit/godwit.db"))).toBe(true);
});

test.each([
  [["fedes"], 2, "feeds"],
  [["feeds", "--colour"], 2, "--colour"],
  [["add"], 2, "url"],
  [["entries", "--limit", "many"], 2, "many"],
  [["mark", "seen", "1"], 2, "unstarred"],
  [["mark", "read"], 2, "--all"],
  [["mark", "read", "1", "--all"], 2, "either"],
  [["edit", "1"], 2, "--title"],
  [["prune", "--older-than", "5"], 2, "7d"],
  [["feeds", "--db", ""], 2, "--db"],
  [["show", "7"], 1, "7"],
  [["refresh", "7"], 1, "7"],
  [["feeds", "--user", "nobody"], 1, "nobody"],
  [["add", "ftp://example.org/"], 1, "http"],
  [["import", "absent.opml"], 1, "no such file"],
  [["import", "notes.txt"], 1, "not OPML"],
  [["parse", "."], 1, "directory"],
  [["feeds", "--db", "notes.txt"], 1, "notes.txt"],
  [["export", "absent/out.opml"], 1, "absent/out.opml"],
])("%j ends with %i and one line that names the cause", async (args, expected, cause) => {
  const godwit = sandbox();
  writeFileSync(join(godwit.folder, "notes.txt"), "Some notes.\n".repeat(100));
  const { status, stdout, stderr } = await godwit.run([...args, "--json"]);
  expect({ status, stdout }).toEqual({ status: expected, stdout: "" });
  expect(stderr).toMatch(ONE_LINE);
  expect(stderr).toContain(cause);
});

test("no control character of a feed is printed, and JSON still carries the text", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const text = "a\x1b[2J\x07\x9b31m\u202eb\u2066\x7f";
  const item = { id: "1", title: text, content_text: text, authors: [{ name: text }] };
  const url = server.set(
    "/a",
    JSON.stringify({ version: "https://jsonfeed.org/version/1.1", title: text, items: [item] }),
  );
  const printed = [await godwit.run(["add", url]), await godwit.run(["add", url])];
  const [{ id, title }] = await godwit.json(["entries"]);
  expect(title).toContain("\u202eb");
  for (const args of [["feeds"], ["entries"], ["show", id], ["stats"], ["export"], ["parse", url]]) {
    printed.push(await godwit.run(args), await godwit.run([...args, "--json"]));
  }
  for (const { stdout, stderr } of printed) expect(stdout + stderr).not.toMatch(STEERING);
});

test("a password is sent, and never shown", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  server.set("/a", ({ headers }) => (headers.authorization === `Basic ${btoa("me:hunter2")}` ? rss(["a"]) : 401));
  const url = server.url("/a").replace("//", "//me:hunter2@");
  expect(await godwit.json(["add", url])).toMatchObject({ url: server.url("/a"), unread: 1 });
  for (const args of [
    ["add", url],
    ["add", `${url}bsent`],
    ["add", "http://me:hunter2 /x@[broken"],
    ["pause", `${url}bsent`],
    ["show", url],
    ["import", url],
    [url],
    ["feeds", `--bd=${url}`],
    ["export"],
    ["history", url, "--json"],
    ["parse", url, "--json"],
  ]) {
    const { stdout, stderr } = await godwit.run(args);
    expect(stdout + stderr, args.join(" ")).not.toContain("hunter2");
  }
});
