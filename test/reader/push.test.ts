import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { sign, testHub } from "../support/hub.js";
import { testReader, titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

const publicUrl = "https://reader.example";
const TOPIC = "https://example.org/feed";

async function setUp({ readerOptions = {}, ...options } = {}) {
  const site = await feedServer();
  const running = await testServer({ readerOptions: { publicUrl, ...readerOptions }, ...options });
  const hub = await testHub(running.url);
  const { reader, clock } = running;
  async function later(time) {
    clock.advance(time);
    await reader.push.sync();
  }
  const state = async () => (await reader.push.status()).subscriptions[0];
  return { ...running, site, hub, later, state };
}

async function subscribed({ path = "/feed", answer = undefined } = {}) {
  const given = await setUp();
  const { site, hub, reader } = given;
  hub.answer = answer;
  const document = (items, options = {}) => atom(items, { extra: hub.links(TOPIC), ...options });
  const feed = await reader.subscribe(site.set(path, document([item("leeks", { date: "2026-03-01" })])));
  await reader.push.sync();
  const everything = async () => [await reader.feeds(), await reader.entries(), await reader.push.status()];
  return { ...given, feed, document, everything };
}

const modes = (hub) => hub.asked.map((form) => form["hub.mode"]);
const isDue = async ({ reader, feed }) => (await reader.feed(feed.id)).nextPollAt <= reader.now();

describe("WebSub", () => {
  test("an entry arrives with no poll, through rules and events", async () => {
    const { reader, site, hub, document, state } = await subscribed();
    await reader.queries.add({ query: "beans", action: "starred" });
    const heard = vi.fn();
    reader.on("entries", heard);
    expect(await hub.push(document(["beans"]))).toEqual([200]);
    await hub.push(document(["beans"]));
    expect(await titles(reader)).toEqual(["beans", "leeks"]);
    expect(await titles(reader, { starred: true, unread: true })).toEqual(["beans"]);
    expect(heard).toHaveBeenCalledOnce();
    expect(site.requests).toHaveLength(1);
    expect(await state()).toMatchObject({ kind: "websub", state: "active", lastPushAt: reader.now(), error: null });
  });

  test("a hub that never pushes costs no entry, and is no longer trusted", async () => {
    const { reader, site, clock, feed, document, later, state } = await subscribed();
    const start = +clock.now();
    const hours = () => Math.floor((clock.now() - start) / HOUR);
    const latest = (_, n) => item(`P${hours() - n}`, { date: start + (hours() - n) * HOUR });
    site.set("/feed", () => document(Array.from({ length: 10 }, latest)));
    await reader.refresh({ all: true });
    while (hours() < 48) {
      await later((await reader.feed(feed.id)).nextPollAt - clock.now());
      await reader.refresh();
    }
    expect(await titles(reader)).toHaveLength(11 + hours());
    expect((await state()).error).toContain("had not pushed");
  });

  test("the worker subscribes by itself", async () => {
    const { reader, site, hub, clock } = await setUp({ poll: true });
    await reader.subscribe(site.set("/feed", atom(["leeks"], { extra: hub.links(TOPIC) })));
    clock.advance(MINUTE);
    await vi.waitFor(() => expect(hub.subscribers.size).toBe(1), 30_000);
  });

  test("the hub is told the feed's own name for itself, an unguessable callback and a secret", async () => {
    const { hub } = await subscribed({ path: "/private-key" });
    expect(hub.asked).toEqual([
      {
        "hub.mode": "subscribe",
        "hub.topic": TOPIC,
        "hub.callback": expect.stringMatching(/^https:\/\/reader\.example\/push\/[\w-]{32}$/),
        "hub.secret": expect.stringMatching(/^[\w-]{32}$/),
        "hub.lease_seconds": "864000",
      },
    ]);
  });

  test("nothing is asked without a public URL, or for a feed that names no topic", async () => {
    const { reader, site, hub } = await setUp();
    await reader.subscribe(site.set("/secret", atom(["leeks"], { extra: `<link rel="hub" href="${hub.url}"/>` })));
    await reader.push.sync();
    const { reader: local } = await testReader();
    await local.subscribe(site.set("/feed", atom(["leeks"], { extra: hub.links(TOPIC) })));
    await local.push.sync();
    expect(hub.asked).toEqual([]);
    expect(await local.push.status()).toEqual({ enabled: false, subscriptions: [] });
  });

  test("a public feed cannot lead to a private hub", async () => {
    const { reader, hub, state } = await setUp({
      readerOptions: { http: { isPrivateAddress: (address) => address === "127.0.0.1" } },
    });
    const site = await feedServer({ host: "127.0.0.2" });
    await reader.subscribe(site.set("/feed", atom(["leeks"], { extra: hub.links(TOPIC) })));
    await reader.push.sync();
    expect(hub.server.requests).toEqual([]);
    expect(await state()).toMatchObject({ state: "failed", error: expect.stringContaining("private address") });
  });

  test("the poll that was planned is kept, and then polls are daily", async () => {
    const { reader, clock, feed } = await subscribed();
    expect((await reader.feed(feed.id)).nextPollAt).toEqual(feed.nextPollAt);
    clock.advance(12 * HOUR);
    await reader.refresh();
    const { nextPollAt, nextPollReason } = await reader.feed(feed.id);
    expect(nextPollAt - reader.now()).toBe(DAY);
    expect(nextPollReason).toContain("safety net");
  });

  test.each(["sha1", "sha256", "sha384", "sha512"])("a signature by %s counts", async (method) => {
    const { reader, hub, document } = await subscribed();
    const body = document(["beans"]);
    await hub.push(body, { "x-hub-signature": sign(hub.asked[0]["hub.secret"], body, method) });
    expect(await titles(reader)).toContain("beans");
  });

  test("a forged, unsigned or oversized push changes nothing", async () => {
    const { reader, hub, document, everything } = await subscribed();
    const before = await everything();
    const [body, secret] = [document(["forged"]), hub.asked[0]["hub.secret"]];
    const wrong = [sign("guess", body), sign(secret, "other"), sign(secret, body, "md5"), "sha256=", "sha256=00", "x"];
    for (const signature of wrong) expect(await hub.push(body, { "x-hub-signature": signature })).toEqual([200]);
    await hub.push(body, {});
    const huge = body + " ".repeat(5_000_000);
    // The server may hang up before the whole body is sent.
    expect(await hub.push(huge).catch(() => [413])).toEqual([413]);
    const token = hub.asked[0]["hub.callback"].split("/").pop();
    expect(await reader.push.receive(token, { body: Buffer.from(huge), signature: sign(secret, huge) })).toBe(
      "too-large",
    );
    expect(await reader.push.receive("\0", { body: Buffer.from(body) })).toBe("unknown");
    expect(await everything()).toEqual(before);
  });

  test("a push for a stopped feed changes nothing", async () => {
    const { reader, hub, feed, document, everything } = await subscribed();
    await reader.pause(feed.id);
    const before = await everything();
    await hub.push(document(["beans"]));
    expect(await everything()).toEqual(before);
  });

  const itunes = 'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"';
  test.each([
    ["ends the feed", atom(["beans"], { extra: `<itunes:complete ${itunes}>Yes</itunes:complete>` })],
    ["moves it", atom(["beans"], { extra: `<itunes:new-feed-url ${itunes}>https://x.example/</itunes:new-feed-url>` })],
    ["is a redirect", "<redirect><newLocation/></redirect>"],
    ["is a different feed", atom(["beans"], { id: "tag:other" })],
    ["has old entries under new ids", atom([item("leeks", { id: "new", date: "2026-03-01" })])],
    ["is cut off", atom(["beans", "peas"]).slice(0, -30)],
    ["is empty", ""],
  ])("a push that %s only makes it due", async (_, body) => {
    const given = await subscribed();
    await given.hub.push(body);
    expect(await titles(given.reader)).toEqual(["leeks"]);
    expect(await given.reader.feed(given.feed.id)).toMatchObject({ status: "active", url: given.feed.url });
    expect(await isDue(given)).toBe(true);
  });

  test.each(["/feed?key=1", "/members/key"])("the public version of %s does not replace it", async (path) => {
    const given = await subscribed({ path });
    await given.hub.push(given.document([item("leeks", { body: "Subscribe to read on." })]));
    expect((await given.reader.entry(1)).html).toBe("The text of leeks.");
    expect(await isDue(given)).toBe(true);
  });

  test("a personal feed is polled as often as ever", async () => {
    const { reader, feed } = await subscribed({ path: "/feed?key=1" });
    await reader.refresh({ all: true });
    expect((await reader.feed(feed.id)).nextPollAt - reader.now()).toBeLessThanOrEqual(12 * HOUR);
  });

  test("a push can edit an entry, which keeps its marks", async () => {
    const { reader, site, hub } = await setUp();
    await reader.subscribe(site.set("/feed", atom(["leeks"], { extra: hub.links(site.url("/feed")) })));
    await reader.push.sync();
    await reader.mark("read", [1]);
    await hub.push(atom([item("leeks", { body: "Corrected." })]));
    expect(await reader.entry(1)).toMatchObject({ html: "Corrected.", read: true });
  });

  test("a challenge is echoed as plain text, once, and only for what was asked", async () => {
    const { hub, state } = await subscribed({ answer: 202 });
    const right = { "hub.mode": "subscribe", "hub.topic": TOPIC, "hub.challenge": "<p>", "hub.lease_seconds": "60" };
    for (const wrong of [{ "hub.mode": "unsubscribe" }, { "hub.topic": `${TOPIC}2` }, { "hub.challenge": "" }])
      expect((await hub.get({ ...right, ...wrong })).status).toBe(404);
    expect((await hub.get(right, `${publicUrl}/push/guess`)).status).toBe(404);
    expect((await state()).state).toBe("pending");
    const answer = await hub.get(right);
    expect([await answer.text(), answer.headers.get("content-type")]).toEqual([
      "<p>",
      expect.stringMatching(/^text\/plain/),
    ]);
    expect((await hub.get(right)).status).toBe(404);
  });

  test("a lease is renewed before it ends, and a failed renewal leaves it standing", async () => {
    const { reader, hub, later, state, document } = await subscribed();
    await later(7 * DAY);
    expect(hub.asked).toHaveLength(1);
    await later(DAY);
    expect(hub.asked).toEqual([hub.asked[0], hub.asked[0]]);
    expect((await state()).until - reader.now()).toBe(10 * DAY);
    hub.answer = 500;
    await later(8 * DAY);
    await hub.push(document(["beans"]));
    expect(await state()).toMatchObject({ state: "active", error: "The hub answered 500." });
    expect(await titles(reader)).toContain("beans");
  });

  test.each([500, 202])("a hub that only ever answers %i is asked less and less", async (answer) => {
    const { hub, later, state } = await subscribed({ answer });
    for (let hour = 0; hour < 72; hour++) await later(HOUR);
    expect(hub.asked.length).toBeOneOf([8, 9, 10]);
    expect((await state()).state).toBe("failed");
    hub.answer = undefined;
    await later(DAY);
    expect(await state()).toMatchObject({ state: "active", error: null });
  });

  test("a denial brings back ordinary polls, and is heeded for a week", async () => {
    const { reader, hub, feed, later, state } = await subscribed();
    await reader.refresh({ all: true });
    await hub.get({ "hub.mode": "denied", "hub.topic": TOPIC, "hub.reason": "No\0room" });
    expect(await state()).toMatchObject({ state: "failed", error: "The hub denied the subscription: “No room”" });
    expect((await reader.feed(feed.id)).nextPollAt - reader.now()).toBeLessThanOrEqual(12 * HOUR);
    await later(6 * DAY);
    expect(hub.asked).toHaveLength(1);
  });

  test("a move ends the subscription and starts another", async () => {
    const { reader, site, hub } = await subscribed();
    site.set("/feed", redirect(301, site.set("/new", atom(["leeks"], { extra: hub.links(`${TOPIC}/new`) }))));
    await reader.refresh({ all: true });
    await reader.push.sync();
    expect(hub.asked.map((form) => `${form["hub.mode"]} ${form["hub.topic"]}`).slice(1)).toEqual([
      `unsubscribe ${TOPIC}`,
      `subscribe ${TOPIC}/new`,
    ]);
    expect([...hub.subscribers.keys()]).toEqual([hub.asked[2]["hub.callback"]]);
  });

  test.each([
    ["ends", ({ site, reader }) => site.set("/feed", 410) && reader.refresh({ all: true })],
    ["drops its hub", ({ site, reader }) => site.set("/feed", atom(["leeks"])) && reader.refresh({ all: true })],
    ["is paused", ({ reader, feed }) => reader.pause(feed.id)],
    [
      "is removed but for its stars",
      ({ reader, feed }) => reader.mark("starred", [1]).then(() => reader.remove(feed.id)),
    ],
  ])("a feed that %s is unsubscribed, once", async (_, happen) => {
    const given = await subscribed();
    await happen(given);
    await given.later(0);
    await given.later(DAY);
    expect(modes(given.hub)).toEqual(["subscribe", "unsubscribe"]);
    expect(given.hub.subscribers.size).toBe(0);
    expect(await given.state()).toBeUndefined();
  });

  test("a hub stops pushing a feed that has been removed", async () => {
    const { reader, hub, feed, document } = await subscribed();
    await reader.remove(feed.id);
    await reader.push.sync();
    expect(modes(hub)).toEqual(["subscribe", "unsubscribe"]);
    await hub.push(document(["beans"]));
    expect(hub.subscribers.size).toBe(0);
    expect(await titles(reader)).toEqual([]);
  });

  test("several processes subscribe once", async () => {
    const { reader, site, hub, database, clock } = await setUp();
    const others = [await testReader({ database, clock, publicUrl }), await testReader({ database, clock, publicUrl })];
    await reader.subscribe(site.set("/feed", atom(["leeks"], { extra: hub.links(TOPIC) })));
    await Promise.all([reader, ...others.map((other) => other.reader)].map(({ push }) => push.sync()));
    expect(modes(hub)).toEqual(["subscribe"]);
  });

  test("a user sees only their own push subscriptions", async () => {
    const { api, addUser } = await subscribed();
    expect((await api.get("push")).body).toMatchObject({ enabled: true, subscriptions: [{ topic: TOPIC }] });
    expect((await (await addUser("ann")).api.get("push")).body.subscriptions).toEqual([]);
  });
});

describe("a cloud", () => {
  async function registered({ answer = undefined, path = "/feed" } = {}) {
    const given = await setUp();
    const { site, hub, reader } = given;
    hub.answer = answer;
    const feed = await reader.subscribe(site.set(path, rss(["leeks"], { extra: hub.cloud })));
    await reader.push.sync();
    return { ...given, feed };
  }

  test("has the feed fetched as soon as it changes", async () => {
    const { reader, site, hub, feed, state } = await registered();
    expect(hub.asked).toMatchObject([{ protocol: "http-post", domain: "reader.example", port: "443", url1: feed.url }]);
    expect(await state()).toMatchObject({ kind: "cloud", state: "active" });
    site.set("/feed", rss(["beans", "leeks"], { extra: hub.cloud }));
    expect((await reader.refresh()).polled).toBe(0);
    await hub.push(`url=${feed.url}`);
    await reader.refresh();
    expect(await titles(reader)).toEqual(["beans", "leeks"]);
  });

  test("causes one poll a minute at most, and its last word is not lost", async () => {
    const { reader, hub, later } = await registered();
    const polled = async () => (await reader.refresh()).polled;
    const polls = [];
    for (let times = 0; times < 4; times++) polls.push(await hub.push("url=x").then(polled));
    for (const wait of [MINUTE, 10 * MINUTE]) polls.push(await later(wait).then(polled));
    expect(polls).toEqual([1, 0, 0, 0, 1, 0]);
  });

  test("cannot push content", async () => {
    const { reader, hub } = await registered();
    await hub.push(rss(["forged"]));
    expect(await titles(reader)).toEqual(["leeks"]);
  });

  test("is asked again within its 25 hours, and told to stop once the feed has", async () => {
    const { reader, hub, feed, later } = await registered();
    await later(24 * HOUR);
    expect(hub.asked).toHaveLength(2);
    await reader.pause(feed.id);
    await later(0);
    expect(await hub.push("url=x")).toEqual([410]);
  });

  test("can refuse with a 200", async () => {
    const { state } = await registered({ answer: '<notifyResult success="false" msg="Full."/>' });
    expect(await state()).toMatchObject({ state: "failed", error: "The cloud refused: “Full.”" });
  });

  test("is not told an address that may be a secret", async () => {
    const { reader, hub } = await registered({ path: "/feed?key=1" });
    const elsewhere = await feedServer({ host: "127.0.0.2" });
    await reader.subscribe(elsewhere.set("/secret", rss(["leeks"], { extra: hub.cloud })));
    await reader.push.sync();
    expect(hub.asked).toEqual([]);
  });
});
