// What a request for published stars costs with few stars and with very many: npm run bench -- publishing [DATABASE]
import { join } from "node:path";
import { openReader } from "../dist/index.js";
import { writeArrivals } from "../dist/store/entry-writes.js";
import { openStore } from "../dist/store/open.js";
import { insertSubscription } from "../dist/store/subscriptions.js";
import { printTable, scratchFolder } from "./support/measure.js";

const FEEDS = 200;
const BATCH = 500;
const database = process.argv[2] ?? join(scratchFolder(), "publishing.db");
const store = await openStore(database);
const reader = await openReader({ database });
const start = Date.now() - 86_400_000;

const feeds = await store.write([1], async (session) => {
  const made = [];
  for (let index = 0; index < FEEDS; index++) {
    const settings = { shareable: true, publicAddress: true };
    const given = { userId: 1, url: `https://feeds.invalid/${index}`, private: true, settings };
    made.push(await insertSubscription(session, given, start));
  }
  return made;
});

let stars = 0;
async function starUpTo(total) {
  while (stars < total) {
    const deliveries = Array.from({ length: Math.min(BATCH, total - stars) }, () => {
      const key = `${stars++}`;
      const texts = { title: `Post ${key}`, html: "<p>Some words.</p>", text: "", excerpt: "", details: "{}" };
      const entry = {
        ...{ ...texts, url: `https://example.org/${key}`, author: null, enclosure: null },
        ...{ keys: [key], bodyHash: key, hash: key, published: start, datedAt: start, placedAt: start },
        ...{ read: true, starred: true },
      };
      return { subscription: feeds[stars % FEEDS], arrivals: { add: [entry], update: [], aliases: [] } };
    });
    await store.write([1], (session) => writeArrivals(session, deliveries, start + stars));
  }
}

const ask = (name, headers) =>
  reader.publications.respond(`${name}.atom`, new Request("http://localhost/", { headers }));

async function medianTime(runs, name, headers, before) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await before?.(run);
    const began = performance.now();
    const { status } = await ask(name, headers);
    times.push(performance.now() - began);
    if (status !== 304) throw new Error(`Expected 304, got ${status}`);
  }
  return times.sort((a, b) => a - b)[runs >> 1].toFixed(2);
}

const rows = [["Stars", "304, ms", "304 just after a feed changed, ms"]];
for (const total of [10, 100_000]) {
  await starUpTo(total);
  const name = `stars-${total}`;
  await reader.publications.create({ name, title: "Stars", authority: "example.org", source: { kind: "stars" } });
  const held = { "if-none-match": (await ask(name)).headers.get("etag") };
  await medianTime(200, name, held);
  const touch = (run) => reader.edit(feeds[0].id, { cards: run % 2 === 0 });
  rows.push([total, await medianTime(500, name, held), await medianTime(20, name, held, touch)]);
}
printTable(`Published stars from ${FEEDS} shareable feeds (target: a 304 in 2 ms, whatever the stars)`, rows);
await Promise.all([reader.close(), store.close()]);
