// What rules add to the CPU time of storing new entries. The target is 1 s for 1,000 rules on 200 entries.
// Usage: node bench/rules.js [--db postgres://URL_OF_AN_EMPTY_DATABASE]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { toContent, toItem } from "../dist/lifecycle/items.js";
import { applyRules } from "../dist/reader/rules/apply.js";
import { writeArrivals } from "../dist/store/entry-writes.js";
import { openStore } from "../dist/store/open.js";
import { insertQuery } from "../dist/store/queries.js";
import { insertSubscription } from "../dist/store/subscriptions.js";
import { below, body, word, words } from "./reading/text.js";
import { cpuSeconds, printTable, scratchFolder } from "./support/measure.js";

const { values: options } = parseArgs({ options: { db: { type: "string" } } });
const store = await openStore(options.db ?? join(scratchFolder(), "feeds.db"));
const now = Date.now();

const rare = () => word(2000 + below(50_000));
const QUERIES = [
  rare,
  () => `"${rare()} ${rare()}"`,
  () => `title:${rare()} OR author:${rare()}`,
  () => `feed:${rare()} -${rare()}`,
  () => `${rare().slice(0, -1)}*`,
  () => `url:${rare()} OR category:${rare()}`,
  () => `title:/\\b${rare()}s? (of|in) \\w+/`,
];
const ACTIONS = [{ action: "read" }, { action: "starred" }, { tag: "Found" }];

function newEntry() {
  const url = `https://example.org/${rare()}/${below(1e9)}`;
  const lists = { authors: [{ name: words(2) }], categories: [{ term: rare() }], enclosures: [] };
  const item = toItem({ id: url, url, title: words(7), content: body().html, ...lists });
  return { ...toContent(item), keys: item.keys, placedAt: now, datedAt: now, read: false };
}

const feeds = await store.write([1], async (session) => {
  const all = [];
  for (let index = 0; index < 200; index++)
    all.push(
      await insertSubscription(
        session,
        { userId: 1, url: `http://127.0.0.1:1/${index}`, title: words(3), private: true },
        now,
      ),
    );
  return all;
});

async function run(session, rules, each) {
  await session.db.deleteFrom("queries").execute();
  for (let index = 0; index < rules; index++)
    await insertQuery(session, 1, {
      name: `${index}`,
      query: QUERIES[index % QUERIES.length](),
      ...ACTIONS[index % ACTIONS.length],
    });
  const deliveries = feeds.map((subscription) => ({
    subscription,
    arrivals: { add: Array.from({ length: each }, newEntry), update: [], aliases: [] },
  }));
  const ids = await writeArrivals(session, deliveries, now);
  const arrivals = feeds.map((subscription, index) => ({ subscription, added: ids[index], kind: "new" }));
  return cpuSeconds(() => applyRules(session, arrivals, now));
}

const rows = [["Rules", "New entries", "CPU s"]];
for (const [rules, each] of [
  [1000, 1],
  [1000, 10],
  [10, 1],
  [10, 10],
])
  rows.push([rules, feeds.length * each, (await store.write([1], (session) => run(session, rules, each))).toFixed(2)]);
printTable(`Rules on ${options.db ? "PostgreSQL" : "SQLite"}`, rows);
await store.close();
