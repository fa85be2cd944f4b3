import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { feedServer, rss } from "../support/feed-server.js";

test("entries are tagged by hand and by rules, which warn of false operators", async () => {
  const [godwit, site] = [sandbox(), await feedServer()];
  const added = await godwit.run(["queries", "add", "url:peas", "OR", "titel:x", "--tag", "Pods"]);
  expect([added.stdout, added.stderr]).toEqual([expect.stringContaining("rule 1"), expect.stringContaining("titel:")]);
  await godwit.json(["queries", "ready-made", "duplicates"]);
  for (const path of ["/a", "/b"]) await godwit.json(["add", site.set(path, rss(["peas"], { title: path }))]);
  expect(await godwit.json(["tag", 2, "--add", "a", "--add", "b", "--remove", "pods"])).toEqual({
    tagged: 1,
    unknown: [],
  });
  expect(await godwit.json(["entries", "--tag", "pods"])).toMatchObject([{ id: 1, read: false }]);
  expect((await godwit.run(["show", 2])).stdout).toContain("Tags: a, b\nAlso in /a, as entry 1");
  expect(await godwit.json(["tags"])).toMatchObject([{ name: "a", unread: 0 }, { name: "b" }, { name: "Pods" }]);
  expect(await godwit.json(["queries", "edit", 1, "--no-tag"])).toMatchObject({ tag: null, send: null });
});
