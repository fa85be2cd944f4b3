import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { atom, feedServer, redirect, rss, xmlRedirect } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { story } from "../support/story.js";

const json = (more) =>
  JSON.stringify({
    version: "https://jsonfeed.org/version/1.1",
    title: "Garden Notes",
    items: [{ id: "id-B", title: "B" }],
    ...more,
  });
const MARKERS = {
  expired: json({ expired: true }),
  "itunes:complete": rss(["B"], { extra: "<itunes:complete>Yes</itunes:complete>" }),
  "podcast:updateFrequency": rss(["B"], {
    extra: '<podcast:updateFrequency complete="true">Over</podcast:updateFrequency>',
  }),
};

test.each([
  [410, "gone", "410"],
  [xmlRedirect(), "finished", "newLocation"],
])("the answer %s stops the feed at once, says so, and keeps everything", async (answer, status, named) => {
  const s = await story(rss(["A"]));
  const heard = [];
  s.reader.on("notice", (notice) => heard.push(notice));
  const result = await s.poll(answer);
  expect(result).toMatchObject({
    stopped: 1,
    notices: [{ kind: status, feedId: s.id, message: expect.stringContaining(named) }],
  });
  expect(heard).toEqual(result.notices);
  expect(await s.feed()).toMatchObject({ status, nextPollAt: null, stoppedBecause: expect.stringContaining(named) });
  expect(await s.reader.refresh({ feeds: [s.id] })).toMatchObject({ requests: 0 });
  expect([await s.all(), (await s.reader.search("text")).items.length]).toEqual([["A"], 1]);
  expect((await s.reader.entries({ withNotices: true })).items[0].title).toContain("Garden Notes");

  s.server.set("/feed", rss(["B", "A"]));
  await s.reader.resume(s.id);
  await s.reader.refresh();
  expect([await s.all(), await s.notices()]).toEqual([["B", "A"], []]);
});

test.each(Object.entries(MARKERS))(
  "the marker %s finishes the feed after its entries are stored, once",
  async (name, body) => {
    const s = await story(rss(["A"]));
    await s.poll(body);
    expect([await s.all(), await s.feed()]).toMatchObject([
      ["B", "A"],
      { status: "finished", stoppedBecause: expect.stringContaining(name) },
    ]);
    await s.reader.resume(s.id);
    await s.poll();
    expect((await s.feed()).status).toBe("active");
  },
);

test("fh:complete ends nothing", async () => {
  const s = await story(atom(["A"], { extra: '<complete xmlns="http://purl.org/syndication/history/1.0"/>' }));
  expect((await s.feed()).status).toBe("active");
});

test.each([
  [301, 410, "gone"],
  [302, 410, "active"],
  [301, 404, "missing"],
  [307, 404, "active"],
  [308, xmlRedirect(), "finished"],
  [303, xmlRedirect(), "active"],
])("after a %i, the ending %s leaves the feed %s", async (hop, ending, status) => {
  const s = await story(rss(["A"]), { missingAfter: 0 });
  await s.poll(redirect(hop, s.server.set("/end", ending)));
  expect(await s.feed()).toMatchObject({ status, url: s.url });
});

describe("404", () => {
  test("shows at once, is told after a day, and stops the feed after a week", async () => {
    const s = await story(rss(["A"], { site: null }));
    await s.poll(404);
    expect([await s.feed(), await s.notices()]).toMatchObject([{ lastHttpStatus: 404, status: "active" }, []]);
    await s.poll(404, DAY);
    await s.poll(404, 5 * DAY);
    expect(await s.notices()).toEqual(["failing"]);
    await s.poll(404, DAY);
    expect(await s.reader.notices()).toMatchObject([{ kind: "missing", message: expect.stringContaining("404") }]);
  });

  test("needs three polls, and starts again after any other answer", async () => {
    const s = await story(rss(["A"], { site: null }));
    for (const status of [404, 404, 500, 404, 404]) await s.poll(status, 8 * DAY);
    expect((await s.feed()).status).toBe("active");
    await s.poll(404);
    expect((await s.feed()).status).toBe("missing");
  });

  test("stops the feed at once past an announced Sunset", async () => {
    const s = await story({ body: rss(["A"], { site: null }), headers: { sunset: "Tue, 03 Mar 2026 12:00:00 GMT" } });
    await s.poll(404, 23 * HOUR);
    expect((await s.feed()).status).toBe("active");
    await s.poll(404, HOUR);
    expect((await s.feed()).status).toBe("missing");
  });
});

describe("a lost feed", () => {
  async function lost(named) {
    const site = await feedServer();
    const links = Object.entries(named).map(
      ([path, body]) => `<link rel="alternate" type="application/atom+xml" href="${site.set(path, body)}">`,
    );
    const s = await story(atom(["A"], { site: site.set("/", `<html><head>${links.join("")}</head></html>`) }), {
      missingAfter: 0,
    });
    await s.poll(404);
    return { ...s, site };
  }
  const comments = atom(["Nice"], { id: "urn:comments", title: "Comments" });

  test.each([
    ["an equal id", atom(["B"], { title: "Renamed" })],
    ["the same title and shared entries", atom(["B", "A"], { id: "urn:rebuilt" })],
  ])("is found on its site by %s", async (_, body) => {
    const s = await lost({ "/comments": comments, "/new": body });
    expect([await s.feed(), await s.all(), await s.notices()]).toMatchObject([
      { url: s.site.url("/new"), status: "active" },
      ["B", "A"],
      [],
    ]);
  });

  test("has any other feed of its site offered, and no URL guessed", async () => {
    const s = await lost({ "/comments": comments, "/namesake": atom(["X"], { id: "urn:namesake" }) });
    expect(await s.reader.notices()).toMatchObject([
      { kind: "missing", offers: [{ url: s.site.url("/namesake") }, { title: "Comments" }] },
    ]);
    expect(new Set(s.site.requests.map(({ path }) => path)).size).toBe(4);
    expect([s.site.requests.at(-2).path, await s.all()]).toEqual(["/robots.txt", ["A"]]);
  });

  test("is found at a former address", async () => {
    const s = await story(atom(["A"]), { missingAfter: 0 });
    await s.poll(redirect(301, s.server.set("/new", atom(["A"]))));
    s.server.set("/new", 404);
    await s.poll(atom(["B", "A"]));
    expect(await s.feed()).toMatchObject({ url: s.url, status: "active", unread: 2 });
  });
});

test("other failures back off to a day, never stop, and their notice clears itself", async () => {
  const s = await story(rss(["A"]));
  for (const [days, notices] of [[0, []], [2, []], [1, ["failing"]], ...Array(8).fill([30, ["failing"]])]) {
    await s.poll(500, days * DAY);
    expect(await s.notices()).toEqual(notices);
  }
  expect((await s.feed()).nextPollAt - s.clock.now()).toBe(DAY);
  await s.poll(rss(["A"]));
  expect(await s.notices()).toEqual([]);
});

describe("when nothing can be reached", () => {
  async function threeHosts() {
    const server = await feedServer({ host: "127.0.0.2" });
    const dead = new Set();
    const resolve = async (name) =>
      dead.has(name) ? Promise.reject(Object.assign(new Error(name), { code: "ENOTFOUND" })) : ["127.0.0.2"];
    const { reader, clock } = await testReader({ http: { resolve, isPrivateAddress: () => false } });
    const url = server.set("/feed", { body: rss(["A"]), headers: { connection: "close" } });
    for (const name of ["a.test", "b.test", "c.test"]) await reader.subscribe(url.replace("127.0.0.2", name));
    return { reader, clock, dead };
  }

  test.each([{ all: true }, { feeds: [1] }])(
    "no feed is blamed, and they are soon tried again (%j)",
    async (options) => {
      const { reader, clock, dead } = await threeHosts();
      for (const name of ["a.test", "b.test", "c.test"]) dead.add(name);
      for (let day = 0; day < 5; day += 1) {
        clock.advance(DAY);
        expect(await reader.refresh(options)).toMatchObject({ offline: true });
      }
      expect([await reader.notices(), (await reader.feeds()).map(({ lastError }) => lastError)]).toEqual([
        [],
        [null, null, null],
      ]);
      dead.clear();
      clock.advance(10 * MINUTE);
      expect(await reader.refresh()).toMatchObject({ unchanged: 3 });
    },
  );

  test.each([{ all: true }, { feeds: [1] }])("but one dead domain is (%j)", async (options) => {
    const { reader, dead } = await threeHosts();
    dead.add("a.test");
    expect(await reader.refresh(options)).toMatchObject({ offline: false, failed: 1 });
    expect((await reader.feed(1)).lastError).toContain("a.test");
  });
});

test("subscribing again to a stopped feed that works resumes it", async () => {
  const s = await story(rss(["A"]));
  await s.poll(410);
  expect(await s.reader.subscribe(s.server.set("/feed", rss(["B", "A"])))).toMatchObject({
    id: s.id,
    status: "active",
    unread: 2,
  });
  expect(await s.notices()).toEqual([]);
});

test("three hosts that die together are blamed once another has answered", async () => {
  const s = await story(rss(["A"]));
  const feeds = [];
  for (const name of ["B", "C", "D"]) {
    const server = await feedServer();
    feeds.push((await s.reader.subscribe(server.set("/", rss([name])))).id);
    await server.close();
  }
  expect(await s.reader.refresh({ feeds })).toMatchObject({ offline: true });
  s.clock.advance(MINUTE);
  await s.reader.refresh({ feeds: [s.id] });
  for (let round = 0; round < 2; round += 1)
    expect(await s.reader.refresh({ feeds })).toMatchObject({ offline: false, failed: 3 });
});

test.each([500, rss(["A", "B"]).slice(0, -40)])(
  "one user's failed tries do not put off another's poll (%#)",
  async (answer) => {
    const s = await story(rss(["A"]));
    const ann = await s.reader.as((await s.reader.accounts.addUser("ann", { allowPrivate: true })).id);
    const { id, nextPollAt } = await ann.subscribe(s.url);
    for (let tries = 0; tries < 8; tries++) await s.poll(answer, 1000);
    expect(await ann.feed(id)).toMatchObject({ nextPollAt, lastError: null });
  },
);
