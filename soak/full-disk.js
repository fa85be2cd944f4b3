// The disk under a running server fills up, and then has room again. It mounts a small tmpfs, which takes root.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chownSync, mkdtempSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openReader } from "../dist/index.js";
import { rowsOf } from "./support/engines.js";
import { listen, range, sendFeed, serve, until } from "./support/world.js";

const MEGABYTES = 40;

async function databaseIn(folder, { cluster }) {
  if (!cluster) return join(folder, "godwit.db");
  const [{ data_directory }] = await rowsOf(cluster.url, "show data_directory");
  const { uid, gid } = statSync(data_directory);
  chownSync(folder, uid, gid);
  await rowsOf(cluster.url, `create tablespace small location '${folder}'`);
  await rowsOf(cluster.url, "create database small tablespace small");
  return cluster.url.replace(/[^/]*$/, "small");
}

async function fillUnder(engine, folder) {
  let [listed, requests] = [5, 0];
  const web = await listen(1, (request, response) => {
    requests += 1;
    const names = range(0, listed).map((n) => `e${n}`);
    sendFeed(request, response, names);
  });
  const database = await databaseIn(folder, engine);
  const reader = await openReader({ database });
  const feed = await reader.subscribe(web.url(0));
  const ids = (await reader.entryIds()).items;
  const { server, call } = await serve(database, reader);

  const filler = join(folder, "filler");
  writeFileSync(`${filler}.spare`, Buffer.alloc(200_000));
  assert.throws(() => writeFileSync(filler, Buffer.alloc(MEGABYTES * 2 ** 20)), { code: "ENOSPC" });
  // Enough for small writes, and not for the feed.
  rmSync(`${filler}.spare`);
  [listed, requests] = [5000, 0];
  await rowsOf(database, `update subscriptions set "nextPollAt" = 0 returning id`);
  await until("the log to say that the disk is full", () => server.output.includes("database-full"));
  const starred = [];
  for (const id of ids) {
    const { status } = await call("entries/marks", { marks: [{ mark: "starred", ids: [id] }] });
    assert.ok(status === 200 || status === 503, `a mark was answered with ${status}`);
    if (status === 200) starred.push(id);
    assert.equal((await call("entries")).status, 200, "reading goes on");
    await sleep(2000);
  }
  assert.ok(requests <= 4, `the feed was asked for ${requests} times`);

  rmSync(filler);
  await until("the feed", async () => (await reader.feed(feed.id)).nextPollAt > new Date());
  const { items } = await reader.entries({ limit: 10_000 });
  assert.deepEqual([items.length, new Set(items.map(({ title }) => title)).size], [listed, listed]);
  assert.deepEqual((await reader.entryIds({ starred: true })).items, starred);
  assert.equal((await reader.feed(feed.id)).lastError, null, "the feed is not blamed");
  console.log(`${engine.name}: every entry once, ${starred.length} acknowledged marks kept, ${requests} requests`);
  await server.stop();
  await reader.close();
  web.close();
  await engine.drop(database);
  if (engine.cluster) await rowsOf(engine.cluster.url, "drop tablespace small");
}

export async function run(engines) {
  for (const engine of engines) {
    const folder = mkdtempSync(join(tmpdir(), "godwit-disk-"));
    const mounted =
      spawnSync("mount", ["-t", "tmpfs", "-o", `size=${MEGABYTES}m,mode=700`, "tmpfs", folder]).status === 0;
    process.on("exit", () => {
      if (mounted) spawnSync("umount", ["--lazy", folder]);
      rmdirSync(folder);
    });
    if (!mounted) return console.log("Left out: this user cannot mount a tmpfs.");
    await fillUnder(engine, folder);
  }
}
