// One user's data as the files that are imported. Every feed is paused, so nothing is polled.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openReader } from "../../dist/index.js";
import { toContent, toItem } from "../../dist/lifecycle/items.js";
import { writeArrivals } from "../../dist/store/entry-writes.js";
import { openStore } from "../../dist/store/open.js";
import { seeded, writer } from "../support/text.js";

const DAY = 86_400_000;

/** Feed 0 has 30% of the entries, and feeds 1 and 2 the same 15%. Half are unread, and one in fifty is starred. */
export async function makeSample({ folder, site, seed, entries, feeds }) {
  const [database, full, opml] = ["db", "jsonl.gz", "opml"].map((ending) => join(folder, `${entries}.${ending}`));
  const random = seeded(seed);
  const text = writer(random);
  const reader = await openReader({ database });
  const urls = Array.from({ length: feeds }, (_, n) => `${site}/feeds/${n}`);
  const { added } = await reader.addSubscriptions(
    urls.map((url, n) => ({ url, title: text.words(3), folder: `Folder ${n % 20}`, paused: true })),
  );
  for (const id of added.slice(0, 20)) await reader.edit(id, { shareable: true });

  const store = await openStore(database);
  const now = Date.now();
  for (let made = 0; made < entries; ) {
    const deliveries = [];
    while (deliveries.length < 500 && made < entries) {
      const [at, url] = [now - Math.ceil(365 * DAY * (1 - made / entries)), `https://example.org/${made}`];
      const post = { id: url, url, title: text.words(7), content: text.html(1500), published: new Date(at) };
      const item = toItem({ ...post, authors: [], contributors: [], categories: [], enclosures: [] });
      const entry = { ...toContent(item), keys: item.keys, placedAt: at, datedAt: at };
      const share = random() * 85;
      for (const n of share < 30 ? [0] : share < 45 ? [1, 2] : [3 + Math.floor(random() * (feeds - 3))]) {
        const add = [{ ...entry, read: random() < 0.5, starred: random() < 0.02 }];
        deliveries.push({ subscription: { id: added[n], userId: 1 }, arrivals: { add, update: [], aliases: [] } });
        made += 1;
      }
    }
    await store.write([1], (session) => writeArrivals(session, deliveries, now));
  }
  await store.close();
  await reader.transfer.exportTo(full);
  writeFileSync(opml, (await reader.exportOpml()).replaceAll("/feeds/", "/others/"));
  await reader.close();
  return { entries, urls, full, opml, text };
}
