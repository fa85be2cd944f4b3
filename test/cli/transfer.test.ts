import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { freshRssZip, MINIFLUX_KEY, minifluxServer, newsboatCache } from "../support/other-readers.js";
import { testReader } from "../support/reader.js";

const entries = [item("old", { date: "2026-01-01", read: true, starred: true })];
const feeds = async () => [
  { url: (await feedServer()).set("/feed", rss(["new", ...entries])), title: "Notes", entries },
];

test("a history comes in from standard input, and leaves by export and by backup", async () => {
  const godwit = sandbox();
  const { stdout } = await godwit.run(["import", "-"], { input: freshRssZip(await feeds()) });
  expect(stdout).toContain("Added 1 feed.\nImported 1 entry: 0 unread, 1 starred.\nStored 1 more from the feeds.");
  const listed = await godwit.json(["entries"]);

  expect((await godwit.run(["export", "--full", "all.jsonl.gz"])).stdout).toContain("passwords");
  expect(await godwit.json(["--db", "new.db", "import", "all.jsonl.gz"])).toMatchObject({
    kind: "godwit",
    imported: { added: 2 },
    entries: 0,
  });
  await godwit.json(["backup", "backup.db"]);
  expect(await godwit.run(["backup", "backup.db"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("exists"),
  });
  await godwit.json(["backup", "backup.db", "--overwrite"]);
  for (const database of ["new.db", "backup.db"])
    expect(await godwit.json(["--db", database, "entries"])).toEqual(listed);
});

test("Miniflux's key comes from the environment or from standard input", async () => {
  const godwit = sandbox();
  const args = ["import", "--miniflux", (await minifluxServer(await feeds())).origin, "--no-refresh"];
  expect(await godwit.json(args, { env: { MINIFLUX_API_KEY: MINIFLUX_KEY } })).toMatchObject({
    imported: { added: 1 },
  });
  expect(await godwit.json(args, { input: `${MINIFLUX_KEY}\r\n` })).toMatchObject({ imported: { existing: 1 } });
  expect(await godwit.run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("API key") });
});

test("a mistyped database is not taken for an empty one to copy", async () => {
  const godwit = sandbox();
  for (const args of [
    ["backup", "a.db"],
    ["export", "--full", "a.gz"],
    ["copy", "postgres:///none"],
  ]) {
    expect(await godwit.run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("no database") });
  }
  expect(readdirSync(godwit.folder)).toEqual([]);
});

test("an import that is killed midway is finished by running it again", async () => {
  const godwit = sandbox();
  const many = Array.from({ length: 9000 }, (_, index) => item(`${index}`, { read: index % 3 === 0 }));
  const args = ["import", "--no-refresh", newsboatCache([{ ...(await feeds())[0], entries: many }])];
  const { reader } = await testReader({ database: godwit.database });
  const running = godwit.start(args, { env: { TMPDIR: godwit.folder } });
  while (running.child.exitCode === null && (await reader.countEntries()) === 0) await sleep(5);
  await running.stop("SIGKILL");
  const stored = await reader.countEntries();
  expect(await godwit.json(args)).toMatchObject({ imported: { existing: stored, added: 9000 - stored } });
  expect([await reader.countEntries(), (await reader.feeds())[0].unread]).toEqual([9000, 6000]);
});

test("no list or feed is written over a database or a full export, nor over another list unasked", async () => {
  const godwit = sandbox();
  const url = (await feedServer()).set("/feed", rss(["A"]));
  await godwit.json(["add", url]);
  await godwit.json(["export", "--full", "all.gz"]);
  await godwit.json(["export", "list.opml"]);
  const files = () => ["all.gz", "list.opml"].map((name) => readFileSync(`${godwit.folder}/${name}`));
  const before = files();
  await godwit.json(["edit", 1, "--title", "Renamed"]);
  for (const args of [
    ["export", godwit.database, "--overwrite"],
    ["convert", url, "--to", "atom", "-o", godwit.database],
    ["export", "all.gz", "--overwrite"],
    ["export", "list.opml"],
    ["--db", "mistyped.db", "export", "list.opml", "--overwrite"],
  ])
    expect((await godwit.run(args)).status, args.join(" ")).toBe(1);
  expect(files()).toEqual(before);
  await godwit.json(["export", "list.opml", "--overwrite"]);
  expect(`${files()[1]}`).toContain("Renamed");
});

test("a list saved in another encoding is imported with a warning, under its publishers' titles", async () => {
  const godwit = sandbox();
  const url = (await feedServer()).set("/feed", rss(["A"], { title: "Müller" }));
  const input = Buffer.from(`<opml><body><outline text="Müller" xmlUrl="${url}"/></body></opml>`, "latin1");
  expect((await godwit.run(["import", "-"], { input })).stdout).toMatch(/warning .*UTF-8.*\nAdded 1 feed\./);
  expect(await godwit.json(["feeds"])).toMatchObject([{ title: "Müller" }]);
});
