import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { feedServer, rss } from "../support/feed-server.js";
import { scratchFolder, testReader, titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

function builtApp() {
  const webFolder = join(scratchFolder(), "web");
  mkdirSync(join(webFolder, "assets"), { recursive: true });
  const files = {
    "index.html": "<title>Shell</title>",
    "sw.js": "// worker",
    "assets/app-1a2b.js": "x();".repeat(999),
    "../outside.txt": "outside",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(webFolder, name), text);
  return testServer({ webFolder });
}

test("every view's path gives the shell, under a policy without inline script", async () => {
  const { stranger } = await builtApp();
  for (const path of ["/", "/setup", "/feed/12", "/folder/Node.js", "/search/a%2Fb?q=1"]) {
    const { body, headers } = await stranger.get(path, { accept: "text/html" });
    expect([body, headers.get("cache-control")], path).toEqual(["<title>Shell</title>", "no-cache"]);
    expect(headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/,
    );
  }
  for (const path of [
    "/assets/old.js",
    "/favicon.ico",
    "/api/v2/feeds",
    "/..%2Foutside.txt",
    "/assets/..%2F..%2Foutside.txt",
  ]) {
    expect((await stranger.get(path)).status, path).toBe(404);
  }
});

test("an unknown API path answers 404 without the shell, and a mistyped page with it", async () => {
  const { api } = await builtApp();
  const google = { authorization: api.headers.authorization.replace("Bearer ", "GoogleLogin auth=") };
  for (const path of [
    "/api",
    "/api/v1/none",
    "/v1/me",
    "/reader/api/0/none",
    "/accounts/none",
    "/fever/none",
    "/index.php/apps/news",
  ]) {
    const { status, body } = await api.get(path, { accept: "text/html", ...(path.startsWith("/reader") && google) });
    expect([status, body], path).toEqual([404, expect.not.stringContaining("Shell")]);
  }
  expect(await api.get("/unraed")).toMatchObject({ status: 404, body: { code: "not-found" } });
  expect(await api.get("/unraed", { accept: "text/html" })).toMatchObject({
    status: 404,
    body: "<title>Shell</title>",
  });
});

test("assets are compressed and kept for good, and the service worker is always checked", async () => {
  const { stranger } = await builtApp();
  const asset = await stranger.get("/assets/app-1a2b.js");
  expect(asset.body).toBe("x();".repeat(999));
  expect(Object.fromEntries(asset.headers)).toMatchObject({
    "content-type": expect.stringContaining("javascript"),
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  for (const refusal of ["identity", "gzip;q=0"]) {
    expect(
      (await stranger.get("/assets/app-1a2b.js", { "accept-encoding": refusal })).headers.has("content-encoding"),
    ).toBe(false);
  }
  const { headers } = await stranger.get("/sw.js");
  expect(headers.get("cache-control")).toBe("no-cache");
  expect((await stranger.get("/sw.js", { "if-none-match": headers.get("etag") })).status).toBe(304);
});

test("the server polls what is due", async () => {
  const [site, { reader, database }] = [await feedServer(), await testReader()];
  await reader.addSubscriptions([{ url: site.set("/feed", rss(["apple"])) }]);
  await testServer({ poll: true, readerOptions: { database } });
  await expect.poll(() => titles(reader), { timeout: 4000 }).toEqual(["apple"]);
});

test("stopping does not wait for a feed that never answers", async () => {
  const [site, { api, reader, server }] = [await feedServer(), await testServer()];
  await reader.addSubscriptions([{ url: site.set("/feed", () => undefined) }]);
  expect((await api.post("refresh", { all: true })).status).toBe(202);
  await expect.poll(() => site.requests.length).toBe(1);
  await server.close();
  expect((await reader.feed(1)).lastError).toBeNull();
});

test("health follows the database, and an unforeseen failure shows nothing of itself", async () => {
  const { stranger, api, reader, logged } = await testServer();
  expect((await stranger.get("/healthz")).status).toBe(200);
  await reader.close();
  expect((await stranger.get("/healthz")).status).toBe(503);
  expect((await api.get("feeds")).body.message).toBe("The server could not do that. Its log says why.");
  expect(logged).toContainEqual(expect.objectContaining({ level: "error", err: expect.anything() }));
});

test("the log holds no password, token, query or feed's path", async () => {
  const [site, { api, stranger, logged, appPassword, server }] = [await feedServer(), await testServer()];
  const url = site.set("/hush-path?key=hush-key", rss(["apple"])).replace("//", "//me:hush-password@");
  await api.post("feeds", { url });
  site.set("/hush-path?key=hush-key", 500);
  await api.post("refresh", { all: true, wait: true });
  await api.get("entries?query=hush");
  await stranger.get("/hush/hush.txt?hush");
  await stranger.post("session", { name: "hush", password: "hush" });
  expect(logged).toContainEqual(expect.objectContaining({ msg: "poll failed", feedId: 1 }));
  expect(logged).toContainEqual(expect.objectContaining({ route: "/api/v1/entries", status: 200 }));
  expect(JSON.stringify(logged)).not.toMatch(new RegExp(`hush|${appPassword}|${server.setupUrl.slice(-40)}`));
});

test("metrics count requests, polls and feeds", async () => {
  const [site, { api }] = [await feedServer(), await testServer()];
  await api.post("feeds", { url: site.set("/feed", rss(["apple"])) });
  site.set("/feed", 500);
  await api.post("refresh", { all: true, wait: true });
  await api.get("feeds/1");
  const lines = (await api.get("/metrics")).body.trim().split(/\n+/);
  for (const line of lines) expect(line).toMatch(/^# (HELP|TYPE) \w+ .+|^\w+(\{.+\})? [\d.e-]+$/);
  expect(lines).toEqual(
    expect.arrayContaining([
      'godwit_http_requests_total{route="/api/v1/feeds/:id",status="200"} 1',
      'godwit_http_request_duration_seconds_bucket{le="+Inf"} 3',
      "godwit_polls_failed_total 1",
      'godwit_feeds_failing{status="active"} 1',
    ]),
  );
});
