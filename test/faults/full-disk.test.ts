import { execFile } from "node:child_process";
import { expect, test } from "vitest";
import { commandPath, sandbox } from "../support/command.js";
import { feedServer, item, rss } from "../support/feed-server.js";

// A limit on a file's size needs no root. The soak fills a real disk.
test.skipIf(process.platform === "win32")("a refresh that cannot write fails clearly, and loses nothing", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  await godwit.json(["add", server.set("/feed", rss(["e0"]))]);
  await godwit.json(["mark", "starred", 1]);
  const entries = Array.from({ length: 1500 }, (_, n) => item(`e${n}`, { body: "Some words. ".repeat(100) }));
  server.set("/feed", { headers: { etag: '"2"' }, body: rss(entries) });

  const limited = ["-c", 'ulimit -f 2000; exec "$@"', "-", process.execPath, commandPath, "refresh", "--all"];
  const failure = await new Promise((resolve) => execFile("bash", limited, { env: godwit.env }, resolve));
  expect(failure).toMatchObject({ code: 1, message: expect.stringMatching(/disk/) });
  expect(await godwit.json(["feeds"])).toMatchObject([{ status: "active", lastError: null }]);

  await godwit.json(["refresh", "--all"]);
  const stored = await godwit.json(["entries", "--limit", 2000]);
  expect(stored.map(({ title }) => title).sort()).toEqual(entries.map(({ title }) => title).sort());
  expect(stored.filter(({ starred }) => starred)).toMatchObject([{ title: "e0" }]);
});
