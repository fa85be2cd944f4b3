// Each service's requests, against what its documentation or source asks for. ntfy is also tried for real.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { SERVICES } from "../../src/reader/destinations/services.js";
import { feedServer, item } from "../support/feed-server.js";
import { findProgram } from "../support/programs.js";
import { scratchFolder } from "../support/reader.js";
import { readerWith, receiver } from "../support/receiver.js";

const TITLE = "@everyone [Ünï](x) *b* & 😀 =?UTF-8?B?SGk=?=";
const LINK = "https://example.org/a?b=1&c=2";
const ITEMS = [item("a", { title: TITLE, url: LINK, body: "&lt;!channel&gt; and &lt;@U1&gt;\r\nX-Priority: 5" })];
const visible = (text) => text.replaceAll("\u200b", "");

async function sendTo(paths, settings, answer = 200, items = ITEMS) {
  const [{ reader, ids }, service] = await Promise.all([readerWith(items), receiver(paths)]);
  service.answer = answer;
  await reader.destinations.add({ name: "it", ...settings, url: service.url(settings.url) });
  return { delivery: await reader.destinations.send(ids[0], "it"), got: service.got };
}

test("ntfy gets JSON at its root, with the address's query", async () => {
  const { got } = await sendTo(["/ntfy/"], { kind: "ntfy", url: "/ntfy/birds?priority=4", token: "tk_1" });
  expect(got).toMatchObject([
    { url: "/ntfy/?priority=4", headers: { authorization: "Bearer tk_1" }, json: { topic: "birds", click: LINK } },
  ]);
});

test("Discord is asked to confirm, to ping nobody and to format nothing", async () => {
  const { got } = await sendTo(["/api/webhooks/1/t"], { kind: "discord", url: "/api/webhooks/1/t?thread_id=5" });
  expect(got[0].url).toBe("/api/webhooks/1/t?thread_id=5&wait=true");
  expect(got[0].json).toEqual({
    allowed_mentions: { parse: [] },
    embeds: [
      {
        title: "\\@everyone \\[Ünï\\](x) \\*b\\* & 😀 =?UTF-8?B?SGk=?=",
        url: LINK,
        description: "\\<!channel\\> and \\<\\@U1\\> X-Priority: 5",
        footer: { text: "Garden Notes" },
      },
    ],
  });
});

test("Slack gets text that it does not parse, and no mention", async () => {
  const [{ json, body }] = (await sendTo(["/services/T/B/x"], { kind: "slack", url: "/services/T/B/x" })).got;
  expect(body).not.toMatch(/<[!@]|@everyone/);
  expect(visible(json.text)).toBe(TITLE.replace("&", "&amp;"));
  const [link, summary] = JSON.parse(visible(JSON.stringify(json.blocks[0].elements[0].elements)));
  expect(link).toMatchObject({ type: "link", url: LINK, text: TITLE });
  expect(summary.text).toContain("<!channel> and <@U1>");
});

test("any title fits Discord's limit and reads back as written, and none is a mention in Slack", async () => {
  const pieces = fc.constantFrom("*", "\\", "_", "<", "@", "!", "here", "a", " ", "😀", "](", "://", "1.", "`");
  const titles = fc
    .array(pieces, { minLength: 1, maxLength: 120, size: "max" })
    .map((all) => all.join("").slice(0, 250));
  const bodyFor = (kind, title) =>
    SERVICES[kind]({ title, summary: title, feed: { title } }, { url: new URL(LINK), call: async ({ body }) => body });
  const holds = fc.asyncProperty(titles, async (title) => {
    const [embed] = JSON.parse(await bodyFor("discord", title)).embeds;
    expect(embed.title.length).toBeLessThanOrEqual(256);
    expect(embed.description.replace(/\\(.)/g, "$1")).toBe(title);
    expect(embed.description.replace(/\\./g, "")).not.toMatch(/[*_`<@\]]/);
    expect(await bodyFor("slack", title)).not.toMatch(/<[!@]|@here/);
  });
  await fc.assert(holds, { seed: 21, numRuns: 200 });
});

describe("Linkding", () => {
  const paths = ["/ld/api/bookmarks/check/", "/ld/api/bookmarks/"];

  test.each(["/ld", "/ld/", "/ld/bookmarks", "/ld/api/bookmarks/"])("at %s gets a bookmark", async (url) => {
    const { got } = await sendTo(paths, { kind: "linkding", url, token: "abc" }, '{"bookmark":null}');
    expect(got).toMatchObject([
      { method: "GET", url: `${paths[0]}?url=${encodeURIComponent(LINK)}`, headers: { authorization: "Token abc" } },
      { url: paths[1], headers: { authorization: "Token abc" }, json: { url: LINK, title: TITLE } },
    ]);
  });

  test("keeps the notes and tags of a bookmark that it has", async () => {
    const settings = { kind: "linkding", url: "/ld", headers: { Authorization: "Token abc" } };
    const { got, delivery } = await sendTo(paths, settings, '{"bookmark":{"id":1}}');
    expect(got).toMatchObject([{ method: "GET", headers: { authorization: "Token abc" } }]);
    expect(delivery.status).toBe("delivered");
  });

  test("cannot take an entry without a link", async () => {
    const { got, delivery } = await sendTo(paths, { kind: "linkding", url: "/ld" }, 200, [item("a", { url: null })]);
    expect([got, delivery]).toMatchObject([[], { status: "failed", error: "The entry has no link to save." }]);
  });
});

test("Readeck gets a bookmark", async () => {
  const { got, delivery } = await sendTo(["/api/bookmarks"], { kind: "readeck", url: "/", token: "abc" }, 202);
  expect(got).toMatchObject([{ headers: { authorization: "Bearer abc" }, json: { url: LINK, title: TITLE } }]);
  expect(delivery.status).toBe("delivered");
});

describe("Wallabag", () => {
  const paths = ["/oauth/v2/token", "/api/entries.json"];
  const settings = {
    kind: "wallabag",
    url: "/",
    login: { name: "ann", password: "p&ß =" },
    client: { id: "1_a", secret: "s" },
  };

  test("gives a token, and then gets the entry", async () => {
    const { got } = await sendTo(paths, settings, '{"access_token":"fresh"}');
    expect(Object.fromEntries(new URLSearchParams(got[0].body))).toEqual({
      ...{ grant_type: "password", client_id: "1_a", client_secret: "s" },
      ...{ username: "ann", password: "p&ß =" },
    });
    expect(got[1]).toMatchObject({ url: paths[1], headers: { authorization: "Bearer fresh" }, json: { url: LINK } });
  });

  test("refuses a wrong password with a 400, which is put in words", async () => {
    const { delivery } = await sendTo(paths, settings, { status: 400, body: '{"error":"invalid_grant"}' });
    expect(delivery).toMatchObject({ status: "pending", error: expect.stringMatching(/refused the sign-in/) });
  });
});

const ntfy = findProgram(["ntfy"]);

test.skipIf(!ntfy)("a real ntfy shows entries as they were written, and checks the login", async () => {
  const free = await feedServer();
  await free.close();
  const folder = scratchFolder();
  const config = join(folder, "server.yml");
  const settings = { "listen-http": new URL(free.origin).host, "auth-file": join(folder, "users.db") };
  writeFileSync(config, JSON.stringify({ ...settings, "auth-default-access": "read-only" }));
  const server = spawn(ntfy, ["serve", "--config", config], { stdio: "ignore" });
  onTestFinished(() => server.kill("SIGKILL"));
  await expect.poll(async () => (await fetch(free.url("/v1/health"))).status, { timeout: 20_000 }).toBe(200);
  const env = { NTFY_PASSWORD: "sesame" };
  await once(
    spawn(ntfy, ["user", "--config", config, "add", "--role=admin", "ann"], { env, stdio: "ignore" }),
    "close",
  );

  const long = item("b", { title: "語".repeat(900), body: "😀 ".repeat(4000), url: `${LINK}${"x".repeat(2000)}` });
  const { reader, ids } = await readerWith([long, ...ITEMS]);
  const { destinations } = reader;
  await destinations.add({ name: "phone", kind: "ntfy", url: free.url("/birds?priority=4") });
  expect(await destinations.test("phone")).toMatchObject({
    status: "failed",
    error: expect.stringMatching(/403.*token/),
  });
  await destinations.edit("phone", { login: { name: "ann", password: "sesame" }, headers: { Tags: "bird" } });
  for (const id of ids) expect(await destinations.send(id, "phone")).toMatchObject({ status: "delivered" });

  const lines = (await (await fetch(free.url("/birds/json?poll=1"))).text()).trim().split("\n");
  const messages = lines.map((line) => JSON.parse(visible(line)));
  expect(messages).toHaveLength(2);
  expect(messages.filter(({ attachment }) => attachment)).toEqual([]);
  expect(messages.find(({ click }) => click === LINK)).toMatchObject({
    ...{ title: TITLE, priority: 4, tags: ["bird"] },
    message: "<!channel> and <@U1> X-Priority: 5\n\nGarden Notes",
  });
});
