import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serve } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { checkUrl } from "../../src/check/index.js";
import { parseFeed } from "../../src/formats/index.js";

const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test("the manual's example serves a finished story in which check finds nothing", async () => {
  const folder = mkdtempSync(join(tmpdir(), "godwit-example-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const example = /```js\n(.*?)```/s
    .exec(readFileSync(pathOf("docs/writing.md"), "utf8"))[1]
    .replace('"godwit/publish"', JSON.stringify(pathOf("src/publish/index.ts")))
    .replace('"hono"', JSON.stringify(pathOf("node_modules/hono/dist/index.js")));
  writeFileSync(join(folder, "example.js"), example);
  const { app } = await import(join(folder, "example.js"));
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  await once(server, "listening");

  const url = `http://127.0.0.1:${server.address().port}/storm.atom`;
  const feed = parseFeed(await (await fetch(url)).text());
  expect(feed).toMatchObject({
    title: "The storm",
    ended: "podcast:updateFrequency",
    entries: [{ title: "Landfall" }],
  });
  expect((await fetch(url, { method: "HEAD" })).headers.get("content-md5")).toHaveLength(24);
  expect(await checkUrl(url, { allowPrivate: true })).toEqual([]);
});
