import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { atom, feedServer, item } from "../support/feed-server.js";

async function subscribed() {
  const site = await feedServer();
  const godwit = sandbox();
  const entries = [item("leeks", { url: site.url("/leeks") })];
  site.set("/old", atom(["beans"]));
  await godwit.json(["add", site.set("/feed", atom(entries, { extra: '<link rel="prev-archive" href="/old"/>' }))]);
  return { site, godwit };
}

test("queries keeps searches and rules, whose words may begin with a dash", async () => {
  const { godwit } = await subscribed();
  expect((await godwit.run(["queries", "preview", "leeks", "-beans"])).stdout).toContain("leeks");
  const added = await godwit.run(["queries", "add", "leeks", "-hail", "--mark", "read", "--name", "Greens"]);
  expect(added.stdout).toContain("Added rule 1, “Greens”. It matches 1 entry today.");
  expect((await godwit.run(["queries", "add", "leeks", "--mrak", "read"])).status).toBe(2);
  expect(await godwit.json(["queries", "apply", 1])).toMatchObject({ count: 1 });
  expect(await godwit.json(["queries", "show", 1])).toMatchObject([{ title: "leeks", read: true }]);
  await godwit.json(["queries", "edit", 1, "--mark", "nothing"]);
  expect(await godwit.json(["queries"])).toEqual([
    { id: 1, name: "Greens", query: "leeks -hail", action: null, tag: null, send: null },
  ]);
  expect((await godwit.run(["queries", "remove", 1])).stdout).toContain("Removed saved search 1");
});

test("article keeps the page's text for show, or fails with the reason", async () => {
  const { site, godwit } = await subscribed();
  expect(await godwit.run(["article", 1])).toMatchObject({ status: 1, stderr: expect.stringContaining("404") });
  site.set("/leeks", `<article><p>${"Leeks like rich, damp soil. ".repeat(30)}</p></article>`);
  expect((await godwit.run(["article", 1])).status).toBe(0);
  expect((await godwit.run(["show", 1])).stdout).toContain("damp soil");
});

test("backfill says what it brought, and push what it needs", async () => {
  const { godwit } = await subscribed();
  expect((await godwit.run(["backfill", 1])).stdout).toBe(
    "Added 1 entry from 1 page, as read.\nThe history is complete.\n",
  );
  expect((await godwit.run(["push"])).stderr).toContain("GODWIT_PUBLIC_URL");
  expect(await godwit.json(["push"])).toEqual([]);
});
