import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { expect } from "vitest";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testServer } from "../support/server.js";

export const state = (name) => `user/-/state/com.google/${name}`;
export const label = (name) => `user/-/label/${name}`;
export const longId = (id) => `tag:google.com,2005:reader/item/${Number(id).toString(16).padStart(16, "0")}`;
export const idOfItem = ({ id }) => Number.parseInt(id.split("/").at(-1), 16);
export const seconds = (date) => Math.floor(date.getTime() / 1000);
export const titlesOf = (items) => items.map(({ title }) => title);
export const numbered = (count, prefix = "Post") => Array.from({ length: count }, (_, index) => `${prefix} ${index}`);

export const batches = (all, size) =>
  numbered(Math.ceil(all.length / size)).map((_, at) => all.slice(at * size, (at + 1) * size));

/** A list repeats its key. Text is sent as it is. */
export const form = (fields) =>
  typeof fields === "string"
    ? fields
    : new URLSearchParams(
        Object.entries(fields).flatMap(([key, values]) => [values].flat().map((value) => [key, String(value)])),
      ).toString();

export async function send(url, fields = undefined, headers = {}) {
  const type = { "content-type": "application/x-www-form-urlencoded" };
  const options = fields === undefined ? {} : { method: "POST", body: form(fields) };
  const response = await fetch(url, { ...options, headers: { ...type, ...headers } });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.startsWith("application/json");
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}

/** Signs in as the apps do. `get` and `post` insist on 200 and give the body; `call` gives the whole answer. */
export async function googleClient(url, name, password, extra = {}, always = {}) {
  const login = await send(`${url}/accounts/ClientLogin`, { Email: name, Passwd: password, ...extra });
  expect(login.status).toBe(200);
  const { Auth } = Object.fromEntries(login.body.split("\n").map((line) => line.split("=")));
  const call = (path, fields = undefined, headers = {}) =>
    send(path.startsWith("/") ? url + path : `${url}/reader/api/0/${path}`, fields, {
      authorization: `GoogleLogin auth=${Auth}`,
      ...always,
      ...headers,
    });
  async function post(path, fields) {
    const { status, body } = await call(path, fields);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }
  const get = (path, query = {}) => post(`${path}?${form({ output: "json", ...query })}`, undefined);

  /** Every page's ids, until `continuation` is absent. */
  async function ids(query) {
    const all = [];
    for (let c = ""; ; ) {
      const page = await get("stream/items/ids", { ...query, ...(c && { c }) });
      for (const ref of page.itemRefs) expect(ref.id).toMatch(/^[1-9]\d{0,14}$/);
      all.push(...page.itemRefs.map(({ id }) => id));
      if (!("continuation" in page)) return all;
      expect(page.continuation).toMatch(/./);
      c = page.continuation;
    }
  }
  const titles = async (stream, query = {}) =>
    titlesOf((await get(`stream/contents/${encodeURIComponent(stream)}`, { n: 1000, ...query })).items);
  return { call, get, post, ids, titles };
}

export const feverKey = (name, password) => createHash("md5").update(`${name}:${password}`).digest("hex");

export const feverClient =
  (url, name, password) =>
  async (query = "", fields = {}) => {
    const { status, body } = await send(`${url}/fever/?api&${query}`, { api_key: feverKey(name, password), ...fields });
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  };

/** The fields of an item that one app or another insists on. */
export const ITEM = {
  ...{ id: "string", title: "string", author: "string", published: "integer", updated: "integer" },
  ...{ crawlTimeMsec: "digits", timestampUsec: "digits", summary: { content: "string" }, categories: ["string"] },
  canonical: [{ href: "string" }],
  alternate: [{ href: "string", type: "string" }],
  enclosure: [{ href: "string", type: "string", length: "integer" }],
  origin: { streamId: "string", title: "string", htmlUrl: "string" },
};

/** A shape holds type names, lists of one shape, and objects, whose other keys are free. */
export function expectShape(value, shape, path = "answer") {
  // Not `expect`, which is slow over thousands of items.
  if (shape === "integer") assert.ok(Number.isSafeInteger(value), path);
  else if (shape === "digits") assert.match(value, /^\d+$/, path);
  else if (typeof shape === "string") assert.equal(typeof value, shape, path);
  else if (Array.isArray(shape)) {
    assert.ok(Array.isArray(value), path);
    for (const one of value) expectShape(one, shape[0], `${path}[]`);
  } else for (const key of Object.keys(shape)) expectShape(value[key], shape[key], `${path}.${key}`);
  if (path === "answer") JSON.stringify(value, (key, one) => one ?? expect.unreachable(`${key} is null`));
}

/** Two feeds: "Garden Notes" in the folder "Home & Garden", and one in no folder that lacks all that it may. */
export async function household(options = {}) {
  const server = await testServer(options);
  const { reader, url, appPassword, clock } = server;
  const site = await feedServer();
  const episode = item("Roses", {
    date: "2026-03-01T08:00:00Z",
    author: "Ann",
    body: '<p onclick="x()">Prune <a href="/how">now</a>.</p><script>x()</script>',
    extra: '<enclosure url="https://example.org/a.mp3" type="audio/mpeg" length="9"/>',
  });
  const gardenItems = [episode, item("Tulips", { date: "2026-02-01T08:00:00Z" })];
  const garden = await reader.subscribe(site.set("/garden", rss(gardenItems)), { folder: "Home & Garden" });
  const bareItem = { body: "Only text", extra: '<enclosure url="https://example.org/b"/>' };
  const bare = await reader.subscribe(site.set("/bare", rss([bareItem], { title: "Bare", site: null })));
  const idOf = async (title, feed = undefined) =>
    (await reader.entries({ feed, limit: 1000 })).items.find((entry) => entry.title === title).id;

  /** An hour later, the feed has this answer. */
  async function poll(path, answer) {
    clock.advance(3_600_000);
    await reader.refresh({ feeds: [site.set(path, answer)] });
  }

  /** Merges a mirror of the garden feed into it. Gives the ids that then are only aliases. */
  async function mergeMirror() {
    const mirror = await reader.subscribe(site.set("/mirror", rss(gardenItems)));
    const entryIds = [await idOf("Roses", garden.id), await idOf("Roses", mirror.id)];
    await poll("/mirror", redirect(301, site.url("/garden")));
    const [feed, entry] = [await reader.feed(mirror.id), await reader.entry(entryIds[0])];
    expect(await reader.feeds()).toHaveLength(2);
    return { feedId: feed.id === garden.id ? mirror.id : garden.id, entryId: entryIds.find((id) => id !== entry.id) };
  }

  return {
    ...server,
    ...{ site, garden, bare, gardenItems, idOf, poll, mergeMirror },
    google: await googleClient(url, "owner", appPassword),
    fever: feverClient(url, "owner", appPassword),
  };
}
