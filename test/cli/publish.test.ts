import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";

const NEW = ["publish", "new", "flood", "--title", "The flood", "--authority", "example.org"];

test("the command takes a feed through its life, as a running server and an export show", async () => {
  const godwit = sandbox();
  const publish = (...args) => godwit.json(["publish", ...args]);
  const [url] = await godwit.start(["serve", "--port", "0"]).waitFor(/http:\/\/[\d.:]+/);
  const ask = (file) => fetch(`${url}/feeds/${file}`, { redirect: "manual" });

  const { endsAt, createdAt } = await godwit.json([...NEW, "--ends-in", "48h"]);
  expect(new Date(endsAt) - new Date(createdAt)).toBe(48 * 3_600_000);
  const first = await publish("post", "flood", "--title", "A", "--url", "https://example.org/a", "--html", "<p>x</p>");
  const file = ["--enclosure", "https://example.org/b.mp3 audio/mpeg 9"];
  const second = await publish("post", "flood", "--title", "B", "--date", "2020-05-01", ...file);
  expect(second).toMatchObject({
    published: "2020-05-01T00:00:00.000Z",
    enclosures: [{ type: "audio/mpeg", length: 9 }],
  });
  await publish("edit-post", "flood", first.id, "--title", "A2");
  await publish("remove-post", "flood", second.id);
  expect(await publish("edit", "flood", "--ends-in", "never", "--site-url", "")).toMatchObject({ endsAt: null });
  expect((await godwit.run(["publish", "show", "flood"])).stdout).toMatch(/Status +live.*A2/s);

  await publish("finish", "flood");
  expect(await (await ask("flood.json")).json()).toMatchObject({ expired: true, items: [{ id: first.permanentId }] });
  expect((await godwit.run(["publish", "post", "flood", "--title", "C"])).status).toBe(1);
  await publish("move", "flood", "https://new.example/all.atom", "--force");
  expect((await ask("flood.rss")).headers.get("location")).toBe("https://new.example/all.atom");
  const exporting = ["publish", "export", "out/feeds", "--base-url", "https://example.org/feeds", "--xml-redirect"];
  expect((await godwit.run(exporting)).stdout).toContain("redir /feeds/flood.rss https://new.example/all.atom 301");
  expect(readFileSync(join(godwit.folder, "out/feeds/flood.json"), "utf8")).toContain(
    "<newLocation>https://new.example",
  );
  expect((await publish("undo-move", "flood")).status).toBe("finished");
  await publish("delete", "flood");
  expect((await ask("flood.atom")).status).toBe(410);
  expect(await publish("list")).toMatchObject([{ name: "flood", status: "deleted" }]);
});

test.each([
  ["--ends-in", "soon"],
  ["--ends-in", "0h"],
  ["--authority", "localhost"],
  ["--stars", "--folder=A"],
])("publish new with %s %s is wrong usage, and takes no name", async (...options) => {
  const godwit = sandbox();
  expect((await godwit.run([...NEW, ...options])).status).toBe(2);
  expect(await godwit.json(["publish", "list"])).toEqual([]);
});
