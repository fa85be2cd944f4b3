import { expect, onTestFinished, test } from "vitest";
import { HOUR, MINUTE } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { createHttpClient } from "../../src/http/client.js";
import { createHostPauses } from "../../src/reader/host-pauses.js";
import { runJobs } from "../../src/reader/jobs/run-jobs.js";
import { openStore } from "../../src/store/open.js";
import { feedServer, rss } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";

const publicUrl = "https://news.example";
const FLOOD = { name: "flood", title: "The flood", authority: "example.org" };

async function pinging(options = { publicUrl }) {
  const site = await feedServer();
  const { reader, clock, database } = await testReader(options);
  const heard = [];
  const listen = (path, answer = 204) =>
    site.set(path, async (request) => {
      heard.push(Object.fromEntries(new URLSearchParams((await request.toArray()).join(""))));
      return answer;
    });
  const [store, http] = [await openStore(database), createHttpClient({ env: {} })];
  onTestFinished(() => Promise.all([store.close(), http.close()]));
  const now = () => clock.now().getTime();
  const context = {
    store,
    now,
    http: async () => http,
    hosts: createHostPauses(store, now, () => {}),
    settings: { publicUrl },
  };
  /** The number of pings that the worker sends after a while. */
  async function upkeep(after = MINUTE) {
    heard.length = 0;
    clock.advance(after);
    await runJobs(context);
    return heard.length;
  }
  return { site, reader, feeds: reader.publications, heard, listen, upkeep };
}

test("a feed names its hub and cloud, and a post pings both", async () => {
  const { site, feeds, heard, listen, upkeep } = await pinging();
  const hub = listen("/hub");
  listen("/ping", '<result success="true" msg="Thanks"/>');
  await feeds.create({ ...FLOOD, hub, cloud: site.url("/pleaseNotify") });
  await feeds.post("flood", { title: "A" });
  const urls = (await feeds.get("flood")).urls;
  const expected = Object.values(urls).map((url) => ({ "hub.mode": "publish", "hub.url": url, "hub.topic": url }));
  expect(heard).toHaveLength(4);
  expect(heard).toEqual(expect.arrayContaining([...expected, { url: `${publicUrl}/feeds/flood.rss` }]));
  expect(await upkeep(HOUR)).toBe(0);

  const response = await feeds.respond("flood.rss", new Request("http://localhost/"));
  expect(response.headers.get("link")).toBe(`<${hub}>; rel="hub", <${urls.rss}>; rel="self"`);
  expect(parseFeed(await response.text())).toMatchObject({
    hubs: [hub],
    cloud: { domain: "127.0.0.1", path: "/pleaseNotify", protocol: "http-post" },
  });
  await feeds.ping("flood", { baseUrl: "https://files.example/x/" });
  expect(heard).toContainEqual({ url: "https://files.example/x/flood.rss" });
});

test("a failed ping does not fail the post, and is tried five times in all", async () => {
  const { site, feeds, listen, upkeep } = await pinging();
  await feeds.create({ ...FLOOD, cloud: site.url("/"), cloudPing: listen("/p", '<result success="false" msg="No"/>') });
  expect((await feeds.post("flood", { title: "A" })).title).toBe("A");
  expect((await feeds.get("flood")).pingError).toBe("The cloud was not told. The cloud refused: “No”");
  const sent = [];
  for (const after of [MINUTE, HOUR, HOUR, HOUR, HOUR, HOUR]) sent.push(await upkeep(after));
  expect(sent).toEqual([0, 1, 1, 1, 1, 0]);
  listen("/p");
  expect((await feeds.ping("flood")).pingError).toBeNull();
});

test("a user without the right to private addresses pings none", async () => {
  const { reader, site, listen, upkeep } = await pinging();
  const ann = (await reader.as((await reader.accounts.addUser("ann")).id)).publications;
  await ann.create({ ...FLOOD, hub: listen("/hub") });
  await ann.post("flood", { title: "A" });
  await upkeep(HOUR);
  expect((await ann.get("flood")).pingError).toMatch(/private/);
  expect(site.requests).toEqual([]);
});

test("the worker pings for a command that had no public URL", async () => {
  const { feeds, listen, upkeep } = await pinging({});
  await feeds.create({ ...FLOOD, hub: listen("/hub") });
  await feeds.post("flood", { title: "A" });
  expect((await feeds.get("flood")).pingError).toMatch(/GODWIT_PUBLIC_URL/);
  expect(await upkeep()).toBe(3);
  expect((await feeds.get("flood")).pingError).toBeNull();
});

test("the worker pings once when a published folder grows, and once when it ends", async () => {
  const { site, reader, feeds, listen, upkeep } = await pinging();
  await feeds.create({ ...FLOOD, hub: listen("/hub"), endsIn: HOUR, source: { kind: "folder", folder: "Birds" } });
  await upkeep();
  const { id } = await reader.subscribe(site.set("/a", rss(["A"])), { folder: "Birds" });
  expect(await upkeep()).toBe(0);
  await reader.edit(id, { shareable: true });
  expect([await upkeep(), await upkeep(), await upkeep(HOUR), await upkeep()]).toEqual([3, 0, 3, 0]);
});
