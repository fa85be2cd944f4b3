import { expect, test } from "vitest";
import { atom, feedServer, item } from "../support/feed-server.js";
import { testServer } from "../support/server.js";

async function subscribed() {
  const site = await feedServer();
  const { api } = await testServer();
  const entries = [item("leeks", { url: site.url("/leeks") })];
  site.set("/old", atom(["beans"]));
  await api.post("feeds", {
    url: site.set("/feed", atom(entries, { extra: '<link rel="prev-archive" href="/old"/>' })),
  });
  return { site, api };
}

test("a search is previewed, saved, made a rule, applied and deleted", async () => {
  const { api } = await subscribed();
  expect((await api.get("queries/preview?query=leeks")).body).toMatchObject({ count: 1, items: [{ title: "leeks" }] });
  expect((await api.post("queries", { query: "" })).status).toBe(400);
  const { id } = (await api.post("queries", { query: "leeks", name: "Greens" })).body;
  await api.patch(`queries/${id}`, { action: "starred" });
  expect((await api.get("queries")).body).toEqual([
    { id, name: "Greens", query: "leeks", action: "starred", tag: null, send: null },
  ]);
  expect((await api.post(`queries/${id}/apply`)).body).toEqual({ count: 1, undo: null });
  expect((await api.delete(`queries/${id}`)).status).toBe(204);
  expect((await api.get("queries")).body).toEqual([]);
});

test("an article's pictures go through the proxy, and a failure says why", async () => {
  const { site, api } = await subscribed();
  expect(await api.post("entries/1/article")).toMatchObject({ status: 422, body: { code: "http-404" } });
  site.set("/leeks", `<article><p>${"Leeks like rich, damp soil. ".repeat(30)}<img src="leek.jpg"></p></article>`);
  expect((await api.post("entries/1/article")).body.articleHtml).toMatch(/damp soil.*<img src="\/images\//s);
});

test("a backfill reports what it brought", async () => {
  const { api } = await subscribed();
  expect((await api.post("feeds/1/backfill", {})).body).toMatchObject({ pages: 1, added: 1, outcome: "complete" });
});
