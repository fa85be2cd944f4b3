import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";
import { story } from "../support/story.js";

// Sequences of answers that have made other readers double, lose or miss entries.

const day = (n) => `2026-02-${String(n).padStart(2, "0")}T10:00:00Z`;
const tagged = (etag, body, headers = {}) => ({ body, headers: { etag, ...headers } });
const page = (status, text) => ({
  status,
  headers: { "content-type": "text/html" },
  body: `<!doctype html><html><title>${text}</title></html>`,
});

test("guids that switch between http and https double nothing", async () => {
  const under = (scheme, names) => rss(names.map((name) => ({ title: name, id: `${scheme}://example.org/${name}` })));
  const s = await story(under("http", ["A", "B"]));
  await s.reader.markAllRead();
  await s.mark("starred", "A");
  for (const scheme of ["https", "http"]) {
    await s.poll(under(scheme, ["C", "A", "B"]));
    expect([await s.all(), await s.unread(), await s.starred()]).toEqual([["C", "A", "B"], ["C"], ["A"]]);
  }
});

test("a move that changes every guid, link and media URL brings no unread flood", async () => {
  const episodes = (host, count) =>
    Array.from({ length: count }, (_, n) => ({
      id: `${host}-${n}`,
      title: `Episode ${n}`,
      url: `https://${host}/${n}`,
      date: Date.UTC(2025, 0, n + 1),
      extra: `<enclosure url="https://${host}/${n}.mp3" type="audio/mpeg" length="1"/>`,
    }));
  const s = await story(rss(episodes("old.example", 200)));
  await s.reader.markAllRead();
  const moved = (await feedServer()).set("/new", rss(episodes("new.example", 201)));
  await s.poll(redirect(301, moved));
  expect([(await s.feed()).url, (await s.all()).length, await s.unread()]).toEqual([moved, 201, ["Episode 200"]]);
});

test("a status feed that repeats its title and link still brings news", async () => {
  const s = await story(rss([item("Down", { id: "1", date: day(1) })]));
  await s.poll(rss([item("Down", { id: "2", date: day(2) })]));
  expect(await s.all()).toEqual(["Down", "Down"]);
});

test("one guid on every item, later mended, keeps each entry once", async () => {
  const posts = (names) => rss(names.map((name) => item(name, { id: "post" })));
  const s = await story(posts(["A", "B", "C", "A"]));
  await s.reader.markAllRead();
  for (const body of [posts(["D", "A", "B", "C"]), rss(["D", "A", "B", "C"]), posts(["C", "D"])]) {
    await s.poll(body);
    expect([await s.all(), await s.unread()]).toEqual([["D", "A", "B", "C"], ["D"]]);
  }
});

test("items with no guid, one link and one date are told apart, in any order", async () => {
  const home = (names) => rss(names.map((title) => ({ title, url: "https://example.org/", date: day(1) })));
  const s = await story(home(["A", "B", "C"]));
  await s.reader.markAllRead();
  await s.poll(home(["C", "A", "B"]));
  expect([await s.all(), await s.unread()]).toEqual([["A", "B", "C"], []]);
  await s.poll(home(["D"]));
  expect(await s.unread()).toEqual(["D"]);
});

test("a token in the link that changes at each fetch makes no new entry", async () => {
  const linked = (title, query) => ({ title, date: day(1), url: `https://example.org/a?${query}` });
  const s = await story(rss([linked("A", "id=1&utm_source=x&token=111")]));
  await s.reader.markAllRead();
  await s.poll(rss([linked("A", "id=1&utm_source=y&token=222")]));
  await s.poll(rss([linked("A", "id=1&utm_source=y&token=222"), linked("B", "id=2&token=333")]));
  expect((await s.reader.entries()).items).toMatchObject([
    { title: "B", read: false },
    { title: "A", read: true, url: expect.stringContaining("token=222") },
  ]);
});

test("an edit that changes the guid updates the entry, unless the body differs too", async () => {
  const s = await story(rss([item("tomatos", { date: day(1), body: "Red." })]));
  await s.reader.markAllRead();
  await s.poll(rss([item("tomatoes", { date: day(1), body: "Red." })]));
  expect([await s.all(), await s.unread()]).toEqual([["tomatoes"], []]);
  await s.poll(rss([item("peppers", { date: day(1), body: "Green." })]));
  expect(await s.all()).toEqual(["peppers", "tomatoes"]);
});

test.each([
  ["a", "id-A"],
  ["no", null],
])("a date that changes at each fetch moves nothing, with %s guid", async (_, id) => {
  const s = await story(rss([item("B", { date: day(2) }), item("A", { id, date: day(1) })]));
  await s.reader.markAllRead();
  await s.poll(rss([item("B", { date: day(2) }), item("A", { id, date: day(3) })]));
  expect([await s.all(), await s.unread()]).toEqual([["B", "A"], []]);
});

test("entries without a readable date keep the time they were first seen", async () => {
  const undated = [item("A", { extra: "<pubDate>Mon, 02 Mar 2026 37:00:00 GMT</pubDate>" }), "B"];
  const s = await story(rss(undated));
  const monday = s.clock.now();
  await s.poll(rss([...undated, item("C", { date: "2026-03-03T08:00:00Z" })]), DAY);
  expect((await s.reader.entries()).items).toMatchObject([
    { title: "C" },
    { title: "A", arrived: monday, published: null },
    { title: "B" },
  ]);
});

test("a future date pins nothing, and a backdated entry still arrives on top", async () => {
  const first = [item("A", { date: "2027-03-01T00:00:00Z" }), item("B", { date: "2026-03-02T09:00:00Z" })];
  const s = await story(rss(first));
  await s.poll(rss([...first, item("D", { date: "2025-01-01" }), item("C", { date: "2026-03-03T09:00:00Z" })]), DAY);
  expect(await s.unread()).toEqual(["C", "D", "A", "B"]);
  expect((await s.reader.entries()).items[2].published).toEqual(new Date("2027-03-01T00:00:00Z"));
});

test("pruned entries do not come back, even under new guids", async () => {
  const old = ["A", "B", "C"].map((name) => item(name, { date: day(1) }));
  const s = await story(tagged('"1"', rss(old)));
  await s.reader.markAllRead();
  await s.mark("starred", "A");
  expect(await s.reader.prune({ olderThan: DAY })).toBe(2);
  await s.poll(undefined, 5 * DAY);
  await s.poll(rss(["D", ...old]));
  await s.poll(rss(["D", ...old.map((entry) => ({ ...entry, id: `new-${entry.id}` }))]));
  expect([await s.all(), await s.unread()]).toEqual([["D", "A"], ["D"]]);
});

test.each([
  ["an empty body", ""],
  ["a cut-off body", rss(["C", "A", "B"]).slice(0, -60)],
])("%s is a failed poll whose ETag is not kept", async (_, body) => {
  const s = await story(tagged('"v1"', rss(["A", "B"])));
  await s.reader.markAllRead();
  expect(await s.poll(tagged('"v2"', body))).toMatchObject({ failed: 1 });
  await s.poll(tagged('"v2"', rss(["C", "A", "B"])));
  expect([s.sent()["if-none-match"], await s.unread()]).toEqual(['"v1"', ["C"]]);
});

test("after a feed suddenly empties, the next request is unconditional", async () => {
  const s = await story(tagged('"mon"', rss(["A"])));
  expect(await s.poll(tagged('"tue"', rss([])))).toMatchObject({ failed: 0 });
  await s.poll(tagged('"tue"', rss(["C", "B"])));
  expect(await s.all()).toEqual(["C", "B", "A"]);
});

test("a 301 to a sign-in page changes nothing, and the feed recovers unaided", async () => {
  const s = await story(rss(["A"]));
  await s.poll(redirect(301, s.server.set("/login", page(200, "Sign in"))));
  expect(await s.feed()).toMatchObject({
    url: s.url,
    title: "Garden Notes",
    status: "active",
    lastError: expect.stringContaining("web page"),
  });
  s.server.set("/feed", rss(["B", "A"]));
  s.clock.advance(HOUR);
  await s.reader.refresh();
  expect([await s.all(), (await s.feed()).lastError]).toEqual([["B", "A"], null]);
});

test.each([404, 500])("hours of %i are ridden out", async (status) => {
  const s = await story(rss(["A"]));
  s.server.set("/feed", status);
  for (let hour = 0; hour < 36; hour += 1) {
    if (hour === 18) {
      expect(await s.feed()).toMatchObject({ status: "active", lastHttpStatus: status });
      s.server.set("/feed", rss(["B", "A"]));
    }
    s.clock.advance(HOUR);
    await s.reader.refresh();
  }
  expect([await s.all(), (await s.feed()).lastError, await s.notices()]).toEqual([["B", "A"], null, []]);
});

test("endless 304s are found out, and the validators dropped", async () => {
  const frozen = (names) => (request) => (request.headers["if-none-match"] ? 304 : tagged('"x"', rss(names)));
  const s = await story(frozen(["A"]));
  for (let n = 0; n < 7; n += 1) await s.poll(frozen(["B", "A"]), DAY);
  expect(await s.all()).toEqual(["A"]);
  await s.poll(undefined, DAY);
  await s.poll(frozen(["C", "B", "A"]));
  expect([await s.all(), await s.history()]).toEqual([
    ["C", "B", "A"],
    ["subscribed", "distrusted"],
  ]);
});

test.each(["Thu, 01 Jan 1970 00:00:00 GMT", "Fri, 01 Jan 2100 00:00:00 GMT", "0"])(
  "the date %s is not sent back",
  async (date) => {
    const s = await story({ body: rss(["A"]), headers: { "last-modified": date } });
    await s.poll();
    expect(s.sent()["if-modified-since"]).toBeUndefined();
  },
);

test("a 304 to an unconditional request is a failure", async () => {
  const s = await story(rss(["A"]));
  expect(await s.poll(304)).toMatchObject({ failed: 1 });
});

test("every 200 is read, and its validators are the next ones sent", async () => {
  const [t1, t2] = [1, 2].map((n) => new Date(day(n)).toUTCString());
  const always = (etag, date, names) => (_, response) =>
    void response.writeHead(200, { etag, "last-modified": date }).end(rss(names));
  const s = await story(always('"x"', t1, ["A"]));
  await s.poll(always('"x"', t2, ["B", "A"]));
  await s.poll(always('"y"', t2, ["B", "A"]));
  await s.poll();
  expect(await s.all()).toEqual(["B", "A"]);
  expect(s.sent()).toMatchObject({ "if-none-match": '"y"', "if-modified-since": t2, "a-im": "feed" });
});

test.each([200, 403, 503])("a bot challenge sent as %i is called one", async (status) => {
  const s = await story(tagged('"1"', rss(["A"])));
  await s.poll(page(status, "Just a moment..."));
  expect((await s.feed()).lastError).toContain("is blocking automated readers");
  await s.poll(rss(["B", "A"]));
  expect([s.sent()["if-none-match"], await s.all()]).toEqual(['"1"', ["B", "A"]]);
});

test.each([{ "retry-after": "600" }, {}])(
  "a rate limit pauses the host until every feed has had its turn (%o)",
  async (headers) => {
    const server = await feedServer();
    const { reader, clock } = await testReader();
    let allowance = 0;
    const limited = (n) => () => (allowance-- > 0 ? rss([`post-${n}`]) : { status: 429, headers });
    await reader.addSubscriptions(Array.from({ length: 20 }, (_, n) => ({ url: server.set(`/${n}`, limited(n)) })));
    allowance = 5;
    expect((await reader.refresh()).waiting).toBeGreaterThan(5);
    const asked = server.requests.length;
    clock.advance(9 * MINUTE);
    await reader.refresh({ all: true });
    expect(server.requests).toHaveLength(asked);
    for (let round = 0; round < 12; round += 1) {
      allowance = 5;
      clock.advance(11 * MINUTE);
      await reader.refresh();
    }
    expect(await titles(reader)).toHaveLength(20);
    expect(new Set((await reader.feeds()).map(({ status }) => status))).toEqual(new Set(["active"]));
  },
);
