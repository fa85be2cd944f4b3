// `godwit serve` polls the worst of servers, while a user lists and marks entries and a healthy feed falls due.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { openReader } from "../dist/index.js";
import { item, listen, range, rss, sendFeed, serve, until } from "./support/world.js";

const MB = 2 ** 20;
const entries = (count, html) => rss(range(0, count).map((n) => item(`e${n}`, html)));
const prose = (bytes) => "Some words of an article. ".repeat(bytes / 26);
const sending = (text, headers = {}) => {
  const body = Buffer.from(text);
  return (response) => response.writeHead(200, headers).end(body);
};
const zipped = (text) => sending(gzipSync(text), { "content-encoding": "gzip" });

function drip(response) {
  const timer = setInterval(() => response.write(" "), 500);
  response.on("close", () => clearInterval(timer));
}

function flood(response) {
  const chunk = Buffer.from(item("again", prose(60_000)));
  const fill = () => response.write(chunk) && setImmediate(fill);
  response.on("drain", fill).write("<rss><channel>");
  fill();
}

/** The name, how many such feeds, their answer, and the number of entries or the refusal that is right, if only one is. */
const CASES = [
  ["a body that drips", 1, () => drip, /took too long/],
  ["20 bodies that never end", 20, () => flood, /limit of 64 MB/],
  ["20 bodies that inflate to 100 MB", 20, () => zipped(" ".repeat(100 * MB)), /limit of 64 MB/],
  ["20 bodies of 60 MB that are no feed", 20, () => sending("x".repeat(60 * MB)), /not an RSS/],
  ["100,000 entries", 1, () => sending(entries(100_000)), /limit of 50,000/],
  ["50,000 entries", 1, () => sending(entries(50_000)), 50_000],
  ["60 MB in 6,000 entries", 1, () => sending(entries(6000, prose(10_000))), 6000],
  ["one entry of 50 MB", 1, () => zipped(entries(1, `<![CDATA[${"<p><a href=a>b</a></p>".repeat(2.3e6)}]]>`)), 1],
  ["60 MB of elements", 1, () => zipped(rss([`<item>${"<c a='b'/>".repeat(400_000)}</item>`.repeat(15)]))],
];

function peakMemory({ pid }) {
  const path = `/proc/${pid}/status`;
  return existsSync(path) ? `${Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(path, "utf8"))[1] / 1024)} MB` : "unknown";
}

async function meet(engine, [name, count, answerOf, outcome]) {
  const answer = answerOf();
  let asked = false;
  const bad = await listen(count, (_, response) => {
    asked = true;
    answer(response);
  });
  const good = await listen(1, (request, response) => sendFeed(request, response, [`good${request.url.slice(1)}`]));
  const database = await engine.create();
  const reader = await openReader({ database });
  await reader.subscribe(good.url(0));
  const [{ id }] = (await reader.entries()).items;
  const { server, call } = await serve(database, reader);

  const waits = [];
  async function timed(path, body) {
    const begun = performance.now();
    assert.equal((await call(path, body)).status, 200);
    waits.push(performance.now() - begun);
  }
  const begun = performance.now();
  const { added } = await reader.addSubscriptions(range(0, count).map((n) => ({ url: bad.url(n) })));
  const polled = async (ids) =>
    (await reader.feeds()).every((feed) => !ids.includes(feed.id) || feed.nextPollAt > new Date());
  const healthy = until("the bad server's request", () => asked).then(async () => {
    const due = performance.now();
    const other = await reader.addSubscriptions([{ url: good.url(1) }]);
    await until("the healthy feed", () => polled(other.added));
    return performance.now() - due;
  });
  await until(name, async () => {
    await timed("entries?limit=50");
    await timed("entries/marks", { marks: [{ mark: "starred", ids: [id] }] });
    return polled(added);
  });
  const took = performance.now() - begun;
  const feed = await reader.feed(added[0]);
  if (outcome instanceof RegExp) assert.match(feed.lastError ?? "", outcome);
  else if (outcome) assert.deepEqual([feed.unread, feed.lastError], [outcome, null]);
  for (const entry of (await reader.entries({ feed: feed.id, limit: 1 })).items) await timed(`entries/${entry.id}`);

  waits.sort((a, b) => a - b);
  const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
  console.log(
    `${engine.name}, ${name}: ${feed.lastError ? "refused" : "stored"} in ${seconds(took)};`,
    `API median ${Math.round(waits[waits.length >> 1])} ms, worst ${Math.round(waits.at(-1))} ms;`,
    `a healthy feed waited ${seconds(await healthy)}; peak memory ${peakMemory(server.child)}`,
  );
  await server.stop();
  await reader.close();
  for (const web of [bad, good]) web.close();
  await engine.drop(database);
}

export async function run(engines) {
  // Only what is stored depends on the engine.
  for (const [index, engine] of engines.entries())
    for (const one of CASES) if (index === 0 || typeof one[3] === "number") await meet(engine, one);
}
