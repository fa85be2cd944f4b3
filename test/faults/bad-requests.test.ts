import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { testServer } from "../support/server.js";

/** A request whose body has begun and does not end. */
function begin({ url, api }, path, text) {
  const headers = { ...api.headers, "content-type": "application/json" };
  const sent = request(`${url}/api/v1/${path}`, { method: "POST", headers }).on("error", () => {});
  onTestFinished(() => void sent.destroy());
  return new Promise((resolve) => sent.write(text, () => resolve(sent)));
}

test("bodies that stall hold up nobody, and an upload that is cut short leaves the way free for the next", async () => {
  const server = await testServer();
  const opml = '<opml><body><outline xmlUrl="http://nowhere.test/feed"/>';
  const stalled = await Promise.all([begin(server, "entries/marks", '{"marks":'), begin(server, "import", opml)]);
  expect((await server.api.post("entries/marks", { marks: [] })).status).toBe(200);
  for (const sent of stalled) sent.destroy();
  const again = () => server.api.post("import", `${opml}</body></opml>`);
  await expect.poll(async () => (await again()).body.added, { timeout: 20_000 }).toHaveLength(1);
});

test("too long a body, too deep a body and too long a header are refused", async () => {
  const server = await testServer();
  const endless = await begin(server, "entries/marks", " ");
  endless.write(" ".repeat(1_000_000));
  expect((await once(endless, "response"))[0].statusCode).toBe(413);
  const deep = `{"marks":${"[".repeat(400_000)}${"]".repeat(400_000)}}`;
  expect((await server.api.post("entries/marks", deep, { "content-type": "application/json" })).status).toBe(400);
  expect((await server.api.get("feeds", { "x-long": "x".repeat(17_000) })).status).toBe(431);
});
