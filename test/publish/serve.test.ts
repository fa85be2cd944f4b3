import { createHash } from "node:crypto";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FEED_FORMATS, parseFeed } from "../../src/formats/index.js";
import { nextModified, serveFeed } from "../../src/publish/index.js";

const T = Date.parse("2024-05-01T10:00:00Z");
const after = (ms) => new Date(T + ms);
const post = (n, title = `Post ${n}`) => ({
  id: `urn:post:${n}`,
  url: `https://example.org/${n}`,
  title,
  published: after(0),
});
const posts = (from, to) => Array.from({ length: from - to + 1 }, (_, index) => post(from - index));
const story = (entries = posts(3, 1), more = {}) => ({ id: "urn:story:1", title: "Story", entries, ...more });
const get = (options = {}, headers = {}, method = "GET") =>
  serveFeed(new Request("https://example.org/feed?key=secret", { method, headers }), {
    feed: story(),
    format: "atom-1.0",
    now: after(60_000),
    ...options,
  });
const header = async (name, ...request) => (await get(...request)).headers.get(name);
const status = async (...request) => (await get(...request)).status;
const titles = async (response) => parseFeed(await response.text()).entries.map(({ title }) => title);

test.each(FEED_FORMATS)("%s is served from a title and entries, without the request's query", async (format) => {
  const response = await get({ format, feed: { title: "Story", entries: posts(2, 1) } });
  expect(response.headers.get("content-type")).toMatch(/^application\/\w+\+(xml|json); charset=utf-8$/);
  expect(await response.clone().text()).not.toContain("secret");
  expect(await titles(response)).toEqual(["Post 2", "Post 1"]);
});

test.each([
  ["", null, (bytes) => bytes],
  ["gzip", "gzip", gunzipSync],
  ["gzip, br", "br", brotliDecompressSync],
  ["br;q=0, *", "gzip", gunzipSync],
  ["GZIP;q=0, deflate", null, (bytes) => bytes],
])("with Accept-Encoding %j, the digests cover the bytes as sent", async (accepted, coding, decode) => {
  const response = await get({}, { "accept-encoding": accepted });
  const bytes = Buffer.from(await response.arrayBuffer());
  const digest = (algorithm) => createHash(algorithm).update(bytes).digest("base64");
  expect(response.headers.get("content-encoding")).toBe(coding);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-md5": digest("md5"),
    "content-digest": `sha-256=:${digest("sha256")}:`,
    "content-length": `${bytes.length}`,
    vary: "Accept-Encoding",
  });
  expect(parseFeed(decode(bytes)).title).toBe("Story");
});

test("HEAD describes what GET would send, and other methods are refused", async () => {
  const [full, head] = [await get(), await get({}, {}, "HEAD")];
  const { "content-digest": digest, ...rest } = Object.fromEntries(full.headers);
  expect(Object.fromEntries(head.headers)).toEqual({ ...rest, "repr-digest": digest });
  expect(head.body).toBeNull();
  expect(await status({}, {}, "POST")).toBe(405);
});

describe("validators", () => {
  test("the ETag follows the content and not the clock", async () => {
    const etag = await header("etag");
    expect(await header("etag", { now: after(1e9) })).toBe(etag);
    for (const sent of [etag, etag.slice(2), `"other", ${etag}`, "*"]) {
      const response = await get({}, { "if-none-match": sent });
      expect([response.status, response.body, response.headers.get("etag")]).toEqual([304, null, etag]);
      expect(response.headers.get("cache-control")).toBe("max-age=300");
    }
    for (const change of [{ feed: story(posts(3, 2)) }, { state: { status: "finished" } }, { format: "rss-2.0" }]) {
      expect(await status(change, { "if-none-match": etag })).toBe(200);
    }
  });

  test("the ETag fits a column of 255 characters, however long the feed", async () => {
    expect((await header("etag", { feed: story(posts(3000, 1)) })).length).toBeLessThan(160);
  });

  test("If-Modified-Since counts in all three forms, but not beside If-None-Match", async () => {
    const options = { modified: after(0) };
    expect(await header("last-modified", options)).toBe("Wed, 01 May 2024 10:00:00 GMT");
    for (const date of [
      "Wed, 01 May 2024 10:00:00 GMT",
      "Wednesday, 01-May-24 10:00:00 GMT",
      "Wed May  1 10:00:00 2024",
    ]) {
      expect(await status(options, { "if-modified-since": date })).toBe(304);
      expect(await status(options, { "if-modified-since": date, "if-none-match": '"old"' })).toBe(200);
    }
    for (const date of ["Wed, 01 May 2024 09:59:59 GMT", "9999"]) {
      expect(await status(options, { "if-modified-since": date })).toBe(200);
    }
  });

  test.each([
    ["the clock's", (_, now) => now],
    ["nextModified's", nextModified],
  ])("with %s times, no change is hidden by another in the same second", async (_, stamp) => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.integer({ min: 1, max: 900 }), fc.boolean())), async (steps) => {
        let [time, modified, since, seen] = [0, after(0), "", false];
        for (const [wait, changes] of steps) {
          time += wait;
          if (changes) [modified, seen] = [stamp(modified, after(time)), false];
          const response = await get({ modified, now: after(time) }, { "if-modified-since": since });
          if (!seen) expect(response.status).toBe(200);
          [since, seen] = [response.headers.get("last-modified"), true];
          expect(Date.parse(since)).toBeLessThanOrEqual(T + time);
        }
      }),
      { seed: 6, numRuns: 40 },
    );
  });

  test("Last-Modified is sent only when the time of the last change is known", async () => {
    const feed = story(undefined, { updated: after(5000) });
    expect(await header("last-modified")).toBeNull();
    expect(await header("last-modified", { feed })).toBe(after(5000).toUTCString());
    expect(await header("last-modified", { feed, state: { status: "finished" } })).toBeNull();
    const state = { status: "finished", since: after(9000) };
    expect(await header("last-modified", { feed, state })).toBe(after(9000).toUTCString());
  });
});

describe("deltas", () => {
  const delta = async (before, now, more) =>
    get(
      { feed: story(now, more) },
      { "a-im": "feed", "if-none-match": await header("etag", { feed: story(before, more) }) },
    );

  test.each([
    ["a post in the same second", posts(3, 1), posts(4, 1), ["Post 4"]],
    ["an edit", posts(3, 1), [post(3), post(2, "Edited"), post(1)], ["Edited"]],
    ["a back-dated post", posts(3, 1), posts(3, 0), ["Post 0"]],
    ["a window that slides", posts(50, 1), posts(52, 3), ["Post 52", "Post 51"]],
  ])("after %s, a 226 holds just the news", async (_, before, now, expected) => {
    const response = await delta(before, now);
    expect(response.status).toBe(226);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      im: "feed",
      "cache-control": "no-store, im",
      etag: await header("etag", { feed: story(now) }),
    });
    expect(await titles(response)).toEqual(expected);
  });

  test("in doubt, the whole feed is sent", async () => {
    const feed = story(posts(4, 1));
    expect(await status({ feed }, { "a-im": "feed", "if-none-match": '"unknown"' })).toBe(200);
    expect(await status({ feed }, { "if-none-match": await header("etag") })).toBe(200);
    expect(await status({ feed }, { "a-im": "feed;q=0", "if-none-match": await header("etag") })).toBe(200);
    expect((await delta(posts(3, 1), posts(3, 2))).status).toBe(200);
    expect((await delta(posts(3, 1), posts(4, 1), { paging: { complete: true } })).status).toBe(200);
  });

  test.each(FEED_FORMATS)(
    "%s: whatever is posted, edited or removed, a reader of deltas has every entry",
    async (format) => {
      const change = fc.tuple(fc.constantFrom("post", "insert", "edit", "remove", "poll", "poll"), fc.nat(24));
      await fc.assert(
        fc.asyncProperty(fc.array(change, { minLength: 15, maxLength: 30 }), async (changes) => {
          const all = posts(40, 1);
          const have = new Map();
          let etag = "";
          for (const [step, [kind, index]] of changes.entries()) {
            if (kind === "post" || kind === "insert") all.splice(kind === "post" ? 0 : index, 0, post(100 + step));
            if (kind === "edit") all[index] = { ...all[index], title: `Edit ${step % 2}` };
            if (kind === "remove") all.splice(index % 5, 1);
            if (kind !== "poll") continue;
            const listed = all.slice(0, 25);
            const response = await get({ format, feed: story(listed) }, { "a-im": "feed", "if-none-match": etag });
            etag = response.headers.get("etag");
            if (response.status !== 304)
              for (const { url, title } of parseFeed(await response.text()).entries) have.set(url, title);
            for (const { url, title } of listed.slice(0, format === "rss-0.91" ? 15 : 25))
              expect(have.get(url)).toBe(title);
          }
        }),
        { seed: 6, numRuns: 15 },
      );
    },
  );
});

describe("a feed's life", () => {
  test.each(["atom-1.0", "rss-2.0", "json-1.1"])(
    "finished, %s keeps its entries and says that it has ended",
    async (format) => {
      const response = await get({ format, state: { status: "finished" } });
      const feed = parseFeed(await response.text());
      expect(response.headers.get("cache-control")).toBe("max-age=2592000");
      expect(feed).toMatchObject({
        id: "urn:story:1",
        ended: format === "json-1.1" ? "expired" : "podcast:updateFrequency",
      });
      expect([feed.entries.length, feed.paging]).toEqual([3, undefined]);
    },
  );

  test("a sunset is announced, is not outlived by a cache, and then takes effect", async () => {
    const sunset = after(100_000);
    const live = { state: { status: "live", sunset }, modified: after(0) };
    expect(Object.fromEntries((await get(live)).headers)).toMatchObject({
      sunset: sunset.toUTCString(),
      "cache-control": "max-age=40",
    });
    const ended = await get({ ...live, now: sunset }, { "if-modified-since": after(0).toUTCString() });
    expect([ended.headers.get("sunset"), parseFeed(await ended.text()).ended]).toEqual([
      null,
      "podcast:updateFrequency",
    ]);
    expect(await status({ state: { status: "finished", sunset }, now: sunset })).toBe(410);
  });

  test("moved is 301 and deleted is 410, whatever the reader holds", async () => {
    const headers = { "if-none-match": "*" };
    const moved = await get(
      { feed: undefined, state: { status: "moved", location: "https://example.net/é b" } },
      headers,
    );
    expect([moved.status, moved.headers.get("location")]).toEqual([301, "https://example.net/%C3%A9%20b"]);
    const deleted = await get({ state: { status: "deleted" } }, headers);
    expect(deleted.status).toBe(410);
    expect(await deleted.text()).not.toContain("Post");
  });

  test.each([{ status: "delete" }, "deleted", { status: "moved" }])("the state %j is refused", async (state) => {
    await expect(get({ state })).rejects.toThrow(/must be/);
  });
});

test("hubs and the topic are also Link headers", async () => {
  const feed = story(undefined, { hubs: ["https://hub.example.org/a>b"], selfUrl: "https://example.org/feed" });
  expect(await header("link", { feed })).toBe(
    '<https://hub.example.org/a%3Eb>; rel="hub", <https://example.org/feed>; rel="self"',
  );
});

test("a live feed is cached for maxAge, else for its ttl", async () => {
  const feed = story(undefined, { ttl: 10 });
  expect(await header("cache-control", { feed })).toBe("max-age=600");
  expect(await header("cache-control", { feed, maxAge: 0 })).toBe("max-age=0");
});
