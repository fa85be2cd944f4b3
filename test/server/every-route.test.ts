import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/open.js";
import { feedServer, rss } from "../support/feed-server.js";
import { clientOf, testServer } from "../support/server.js";

const SECRET = "zebrafinch";
const OPEN = ["POST /api/v1/session", "POST /api/v1/setup"];

/** A value that fits a schema, with `id` for every number. With `all`, optional fields too. */
function sample(schema, id, all) {
  const type = [schema.type].flat()[0];
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf ?? schema.oneOf) return sample((schema.anyOf ?? schema.oneOf)[0], id, all);
  if (type === "array") return [sample(schema.items, id, all)];
  if (type !== "object") return { integer: id, number: id, boolean: true }[type] ?? "sample";
  const fields = Object.entries(schema.properties ?? {}).filter(([name]) => all || schema.required?.includes(name));
  return Object.fromEntries(fields.map(([name, field]) => [name, sample(field, id, all)]));
}

/** Requests to each route in the server's own table, that name the owner's things. */
function requestsTo(server, document) {
  const routes = new Set(
    server.routes.flatMap(({ method, path }) =>
      (method === "ALL" ? ["GET", "POST"] : [method]).map((one) => `${one} ${path}`),
    ),
  );
  // Signing out comes last.
  const ordered = [...routes].sort((a, b) => +(a === "DELETE /api/v1/session") - +(b === "DELETE /api/v1/session"));
  const requests = ordered.flatMap((route) => {
    const [method, pattern] = route.split(" ");
    const described = document.paths[pattern.replace("/api/v1", "").replace(/:(\w+)/g, "{$1}")]?.[method.toLowerCase()];
    const schema = described?.requestBody?.content["application/json"]?.schema;
    const parameters = (described?.parameters ?? []).filter((one) => one.in === "query");
    const fill = (name) => (/name/i.test(name) ? "sample" : "1");
    const path = pattern.replace(/:(\w+)(\{.*\})?\??/g, (_, name) => fill(name)).replaceAll("*", "sample");
    const queries = [
      "",
      ...parameters.map(({ name, schema }) => `?${name}=${name === "ids" ? 1 : sample(schema, 1, true)}`),
    ];
    const bodies = schema ? [sample(schema, 1, false), sample(schema, 1, true)] : [undefined];
    return queries.flatMap((query) => bodies.map((body) => ({ route, method, path: path + query, body })));
  });
  expect(routes.size).toBeGreaterThan(45);
  return requests;
}

/** A server whose owner has one of everything, each with the id 1. */
async function furnished() {
  const site = await feedServer();
  const test = await testServer();
  const { reader, server, api } = test;
  const owner = await test.signIn();
  const url = site.set(`/${SECRET}`, rss([SECRET, `${SECRET}-2`], { title: SECRET, site: site.origin }));
  await reader.subscribe(url, { folder: "sample" });
  const requests = requestsTo(server, (await api.get("openapi.json")).body);
  // Whatever can be made by a plain POST, so that features with their own tables are covered too.
  for (const { route, path, body } of requests) {
    if (/^POST \/api\/v1\/[\w-]+$/.test(route) && !OPEN.includes(route)) await owner.post(path, body);
  }
  await reader.mark("starred", [1]);
  await reader.markAllRead({ afterId: 1 });
  site.set(`/${SECRET}`, 410);
  await api.post("refresh", { all: true, wait: true });
  expect(await reader.notices()).toHaveLength(1);

  const store = await openStore(test.database);
  onTestFinished(store.close);
  async function rows() {
    const tables = (await store.db.introspection.getTables()).filter(({ name }) => !name.startsWith("search"));
    const all = await Promise.all(tables.map(({ name }) => store.db.selectFrom(name).selectAll().execute()));
    return all.flat().map((row) => JSON.stringify(row));
  }
  return { ...test, requests, rows, site };
}

async function answerTo(client, { method, path, body }) {
  const response = await client.request(method, path, body);
  if (!response.headers.get("content-type")?.includes("event-stream")) return [response.status, await response.text()];
  await response.body.cancel();
  const events = await client.events();
  return [response.status, JSON.stringify([await events.next("entries"), await events.next("notices")])];
}

test("a stranger gets nothing from any route, and changes nothing", async () => {
  const { url, requests, rows } = await furnished();
  const before = await rows();
  const forged = {
    cookie: "godwit_session=0",
    authorization: `Basic ${btoa("owner:")}`,
    "x-forwarded-for": "127.0.0.1",
  };
  for (const client of [clientOf(url), clientOf(url, forged)]) {
    for (const request of requests) {
      const [status, text] = await answerTo(client, request);
      expect(text, request.route).not.toContain(SECRET);
      expect(status, request.route).toBeLessThan(500);
      if (/^\/(api\/v1\/|metrics)/.test(request.path)) expect(status, request.route).toBe(401);
    }
  }
  expect(await rows()).toEqual(before);
});

test.each(["session", "app password"])("another user's %s gets nothing of the owner's from any route", async (way) => {
  const { requests, rows, addUser, signIn, site } = await furnished();
  const before = await rows();
  const asked = site.requests.length;
  const ann = await addUser("ann");
  const client = way === "session" ? await signIn("ann") : ann.api;
  for (const request of requests) {
    const [status, text] = await answerTo(client, request);
    expect(text, request.route).not.toContain(SECRET);
    expect(status, `${request.route} ${text}`).toBeLessThan(500);
    if (/ \/api\/v1\/.*:|\/users|\/metrics/.test(request.route))
      expect(status, request.route).toBeOneOf([400, 403, 404]);
  }
  expect(await rows()).toEqual(expect.arrayContaining(before));
  expect(site.requests).toHaveLength(asked);
});
