import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { freshRssZip, MINIFLUX_KEY, minifluxServer } from "../support/other-readers.js";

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
