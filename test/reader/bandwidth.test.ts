import { hash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { feedServer, rss } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { story } from "../support/story.js";

const md5 = (body) => hash("md5", body, "base64");
const digested = (body, digest = md5(body)) => ({ body, headers: { "content-md5": digest } });

test("a restart polls nothing early", async () => {
  const s = await story(rss(["A"]));
  await s.reader.close();
  const { reader } = await testReader({ database: s.database, clock: s.clock });
  s.clock.advance(29 * MINUTE);
  expect(await reader.refresh()).toMatchObject({ requests: 0 });
  s.clock.advance(12 * HOUR);
  expect(await reader.refresh()).toMatchObject({ requests: 1 });
});

test("a clock that is set back does not silence feeds", async () => {
  const s = await story(rss(["A"]));
  s.clock.advance(-365 * DAY);
  expect(await s.reader.refresh()).toMatchObject({ requests: 1 });
  expect(await s.reader.refresh()).toMatchObject({ requests: 0 });
});

test("the user can fix a feed's interval", async () => {
  const s = await story(rss(["A"], { extra: "<ttl>600</ttl>" }));
  const fixed = await s.reader.edit(s.id, { interval: 5 });
  expect([fixed.nextPollAt - s.clock.now(), fixed.nextPollReason]).toEqual([
    5 * MINUTE,
    expect.stringContaining("fixed"),
  ]);
  expect((await s.reader.edit(s.id, { interval: null })).nextPollAt - s.clock.now()).toBe(10 * HOUR);
});

test("Retry-After binds the whole host, also in another process, for a day at most", async () => {
  const s = await story(rss(["A"]));
  const other = await s.reader.subscribe(s.server.set("/other", rss(["B"])));
  s.server.set("/feed", { status: 503, headers: { "retry-after": "999999" } });
  await s.reader.refresh({ feeds: [s.id] });
  const { reader } = await testReader({ database: s.database, clock: s.clock });
  s.clock.advance(DAY - 1);
  expect(await reader.refresh({ feeds: [other.id] })).toMatchObject({ requests: 0, waiting: 1 });
  s.clock.advance(1);
  s.server.set("/feed", rss(["A"]));
  expect(await reader.refresh()).toMatchObject({ requests: 2 });
});

test("a known checksum ends the poll at the headers", async () => {
  const body = rss(["A"]);
  const s = await story(digested(body));
  // The body never comes, so only a hang-up lets this poll end.
  const headers = { "content-md5": md5(body), "content-length": body.length };
  expect(await s.poll((_, response) => void response.writeHead(200, headers).flushHeaders())).toMatchObject({
    unchanged: 1,
  });
  expect((await s.reader.stats()).total.savedByDigest).toBe(body.length);
  await s.poll(digested(rss(["B", "A"])));
  expect(await s.all()).toEqual(["B", "A"]);
});

test("a body that fails its checksum is fetched once more", async () => {
  const s = await story(rss(["A"]));
  const good = rss(["B", "A"]);
  const answers = [digested(good.replace("<title>B", "<title>?"), md5(good)), digested(good)];
  expect(await s.poll(() => answers.shift())).toMatchObject({ requests: 2, failed: 0 });
  expect([await s.all(), await s.history()]).toEqual([["B", "A"], ["subscribed"]]);
});

test("a checksum that is wrong twice is ignored from then on", async () => {
  const s = await story(digested(rss(["A"]), md5("other")));
  expect(await s.poll(digested(rss(["B", "A"]), md5("other")))).toMatchObject({ requests: 1, added: 1 });
  expect(await s.history()).toContain("distrusted");
});

test("a frozen checksum is found out by a full fetch", async () => {
  const first = rss(["A"]);
  const s = await story(digested(first));
  await s.poll(digested(rss(["B", "A"]), md5(first)), DAY);
  expect(await s.all()).toEqual(["A"]);
  await s.poll(undefined, 8 * DAY);
  await s.poll(digested(rss(["C", "B", "A"]), md5(first)));
  expect(await s.all()).toEqual(["C", "B", "A"]);
});

test("a quiet, honest feed is fetched in full ever more rarely, and stays trusted", async () => {
  const s = await story({ body: rss(["A"]), headers: { etag: '"1"' } });
  for (let day = 0; day < 17; day += 1) await s.poll(undefined, DAY);
  const whole = s.server.requests.flatMap(({ headers }, day) => (headers["if-none-match"] ? [] : day));
  expect([whole, await s.history()]).toEqual([[0, 4, 12], ["subscribed"]]);
});

test("a delta adds its entries, and its ETag is the next one sent", async () => {
  const s = await story({ body: rss(["A"]), headers: { etag: '"1"' } });
  await s.poll({ status: 226, body: rss(["B"]), headers: { etag: '"2"', im: "feed" } });
  await s.poll(304);
  expect([await s.all(), s.sent()["if-none-match"]]).toEqual([["B", "A"], '"2"']);
});

test("a tag that Apache suffixes and then fails to match is sent both ways", async () => {
  const apache = (request, response) =>
    void response
      .writeHead(request.headers["if-none-match"]?.includes('"abc"') ? 304 : 200, { etag: '"abc-gzip"' })
      .end(rss(["A"]));
  const s = await story(apache);
  const statuses = [];
  for (let n = 0; n < 3; n += 1)
    statuses.push(
      await s
        .poll()
        .then(s.feed)
        .then((feed) => feed.lastHttpStatus),
    );
  expect(statuses).toEqual([200, 304, 304]);
});

test("stats tell what was spent, and what each step saved", async () => {
  const [first, second] = [rss(["A", "B", "C"]), rss(["D", "A", "B", "C"])];
  const zipped = (etag, body) => ({ body: gzipSync(body), headers: { etag, "content-encoding": "gzip" } });
  const s = await story(zipped('"1"', first));
  await s.poll(undefined, DAY);
  await s.poll(zipped('"2"', first));
  await s.poll(zipped('"3"', second));
  const { total, days, feeds } = await s.reader.stats();
  const compression = [first, first, second].reduce((sum, body) => sum + body.length - gzipSync(body).length, 0);
  expect(total).toMatchObject({
    requests: 4,
    savedByValidators: first.length,
    savedByCompression: compression,
    parsesAvoided: 1,
    writesAvoided: 3,
  });
  expect(days.map(({ day, requests }) => [day, requests])).toEqual([
    ["2026-03-02", 1],
    ["2026-03-03", 3],
  ]);
  expect(feeds).toMatchObject([{ feedId: s.id, bytes: total.bytes }]);
});

test("many feeds are polled at once, but few of one host", async () => {
  const { reader } = await testReader();
  const open = { all: 0, most: 0, mostOfOne: 0 };
  for (let host = 0; host < 4; host += 1) {
    const server = await feedServer();
    let own = 0;
    const slow = async () => {
      open.most = Math.max(open.most, ++open.all);
      open.mostOfOne = Math.max(open.mostOfOne, ++own);
      await new Promise((resolve) => setTimeout(resolve, 100));
      open.all -= 1;
      own -= 1;
      return rss(["A"]);
    };
    await reader.addSubscriptions(Array.from({ length: 8 }, (_, n) => ({ url: server.set(`/${n}`, slow) })));
  }
  expect(await reader.refresh()).toMatchObject({ added: 32 });
  expect(open.mostOfOne).toBeLessThanOrEqual(4);
  expect(open.most).toBeGreaterThan(4);
});

test("a feed that is always empty is asked conditionally", async () => {
  const s = await story({ body: rss([]), headers: { etag: '"1"' } });
  await s.poll();
  expect(s.sent()["if-none-match"]).toBe('"1"');
});
