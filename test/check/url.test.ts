import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { getRequestListener } from "@hono/node-server";
import { describe, expect, test } from "vitest";
import { checkUrl } from "../../src/check/index.js";
import { FEED_FORMATS, writeRedirect } from "../../src/formats/index.js";
import { serveFeed } from "../../src/publish/index.js";

const published = new Date("2024-05-01T10:00:00Z");
const entry = { id: "tag:example.org,2024-05:1", title: "One", url: "https://example.org/1", published };
const FEED = {
  id: "tag:example.org,2024-05:news",
  title: "News",
  selfUrl: "https://example.org/feed",
  entries: [entry],
};
const sound = (request, options = {}) =>
  serveFeed(request, { feed: FEED, format: "atom-1.0", modified: published, ...options });

async function findingsOf(handler, address = (origin) => `${origin}/feed`, options = { allowPrivate: true }) {
  const server = createServer(getRequestListener((request) => handler(request, new URL(request.url).pathname)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await checkUrl(address(`http://127.0.0.1:${server.address().port}`), options);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

/** A sound server that never sees the request headers `ignored`, and whose own are then changed by `edit`. */
const faulty = (ignored, edit, options) => async (request) => {
  const headers = [...request.headers].filter(([name]) => !ignored.includes(name));
  const response = await sound(new Request(request.url, { headers }), options?.());
  for (const [name, value] of Object.entries(edit?.() ?? {})) {
    if (value) response.headers.set(name, value);
    else response.headers.delete(name);
  }
  return response;
};
const redirect = (location, status = 301) => new Response(null, { status, headers: { location } });
const moving = (feed) => (request, path) =>
  sound(request, { feed: path === "/feed" ? { ...FEED, newUrl: "/new" } : feed });
const md5 = (text) => createHash("md5").update(text).digest("base64");

describe.concurrent("checkUrl", () => {
  test.each(FEED_FORMATS)("finds nothing in %s that was published this very second", async (format) => {
    const modified = new Date();
    expect(await findingsOf((request) => sound(request, { format, modified }))).toEqual([]);
  });

  test.each([
    ["http-status", "404", () => new Response("", { status: 404 })],
    ["gone", "410", (request) => sound(request, { state: { status: "deleted" } })],
    ["fetch-failed", "loop", () => redirect("/feed")],
    ["fetch-failed", "loop", (request) => new Response(writeRedirect(request.url))],
    ["not-a-feed", "web page", () => new Response("<html></html>")],
    ["content-type", "text/html", faulty([], () => ({ "content-type": "text/html" }))],
    ["no-compression", "gzip", faulty(["accept-encoding"])],
    ["no-validators", "ETag", faulty([], () => ({ etag: "", "last-modified": "" }))],
    ["conditional-ignored", "If-None-Match", faulty(["if-none-match"])],
    ["conditional-ignored", "If-Modified-Since", faulty(["if-modified-since"])],
    ["unstable-validator", "ETag", faulty([], () => ({ etag: `"${performance.now()}"` }))],
    ["unstable-validator", "Last-Modified", faulty([], () => ({ "last-modified": new Date().toUTCString() }))],
    ["unstable-validator", "ETag", faulty([], undefined, () => ({ feed: { ...FEED, updated: new Date() } }))],
    ["wrong-digest", "Content-MD5", faulty([], () => ({ "content-md5": md5("other") }))],
    ["wrong-digest", "Content-Digest", faulty([], () => ({ "content-digest": `sha-256=:${"A".repeat(43)}=:` }))],
    [
      "wrong-digest",
      "before compression",
      async (request) => {
        const response = await sound(request, { compress: false });
        if (response.status !== 200) return response;
        const headers = [...response.headers].filter(([name]) => !/length|digest/.test(name));
        return new Response(gzipSync(await response.text()), { headers: [...headers, ["content-encoding", "gzip"]] });
      },
    ],
    [
      "false-304",
      "If-None-Match",
      (request) => (request.headers.has("if-none-match") ? new Response(null, { status: 304 }) : sound(request)),
    ],
    ["moved", "/new", (request, path) => (path === "/feed" ? redirect("/new") : sound(request))],
    [
      "redirect-chain",
      "2 redirects",
      (request, path) =>
        ({ "/feed": redirect("/b", 302), "/b": new Response(writeRedirect(new URL("/c", request.url).href)) })[path] ??
        sound(request),
    ],
    ["id-changed", "urn:other", moving({ ...FEED, id: "urn:other" })],
    ["id-changed", '"One"', moving({ ...FEED, entries: [{ ...entry, id: "urn:other" }] })],
  ])("finds %s, and says %s", async (code, words, handler) => {
    expect(await findingsOf(handler)).toMatchObject([{ code, message: expect.stringContaining(words) }]);
  });

  test("a private address is refused unless it is allowed, and gets no request", async () => {
    const requests = [];
    const findings = await findingsOf((request) => requests.push(request) && sound(request), undefined, {});
    expect(findings).toMatchObject([{ code: "fetch-failed", message: expect.stringContaining("private address") }]);
    expect(requests).toEqual([]);
  });

  test("for a page, the feed that it names is checked", async () => {
    const page = '<html><head><link rel="alternate" type="application/atom+xml" href="/atom"></head></html>';
    const named = [];
    const findings = await findingsOf(
      (request, path) => (path === "/atom" ? faulty(["accept-encoding"])(request) : new Response(page)),
      undefined,
      { allowPrivate: true, onPage: (url) => named.push(url) },
    );
    expect(named).toEqual([expect.stringMatching(/\/atom$/)]);
    expect(findings).toMatchObject([{ code: "no-compression", url: named[0] }]);
  });

  test("a move that keeps its ids is sound", async () => {
    expect(await findingsOf(moving(FEED))).toEqual([]);
  });

  test("validators that change with the content are sound", async () => {
    const busy = () => ({
      feed: { ...FEED, entries: [{ ...entry, title: `${performance.now()}` }] },
      modified: new Date(),
    });
    expect(await findingsOf(faulty([], undefined, busy))).toEqual([]);
  });

  test("an id that is the new address has probably changed across an HTTP redirect", async () => {
    const findings = await findingsOf((request, path) =>
      path === "/feed" ? redirect("/new") : sound(request, { feed: { ...FEED, id: request.url } }),
    );
    expect(findings.map(({ message }) => message)).toContainEqual(
      expect.stringContaining("changed across the redirect"),
    );
  });

  test("credentials and a query are used, and never shown", async () => {
    const findings = await findingsOf(
      (request) =>
        request.headers.get("authorization") === `Basic ${btoa("ann:secret")}` && request.url.endsWith("key=secret")
          ? faulty(["accept-encoding"], undefined, () => ({ feed: { ...FEED, id: request.url } }))(request)
          : new Response("", { status: 401 }),
      (origin) => `${origin.replace("//", "//ann:secret@")}/feed?key=secret`,
    );
    expect(findings.map(({ code }) => code)).toEqual(["no-compression", "id-from-address"]);
    expect(JSON.stringify(findings)).not.toContain("secret");
  });
});
