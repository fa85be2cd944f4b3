// Two years of one user's reading, written as polls would have written it.

import { keyOf } from "../../dist/lifecycle/items.js";
import { writeArrivals } from "../../dist/store/entry-writes.js";
import { insertSubscription, recountUnread } from "../../dist/store/subscriptions.js";
import { changeTags } from "../../dist/store/tags.js";
import { addVersions } from "../../dist/store/versions.js";
import { below, body, random, word, words, zipf } from "./text.js";

export const FEEDS = 2000;
export const FOLDERS = 40;
/** Entries whose ids are multiples of this have a second version. */
export const EDITED_EVERY = 50;
const SPAN = 730 * 86_400_000;
const BATCH = 500;

const ENCLOSURES = [{ url: "https://example.org/episode.mp3", type: "audio/mpeg" }];

/** The share of the entries that have each tag. */
const TAGS = { common: 0.05, rare: 0.0001 };

/** One story in a hundred is told twice. */
const stories = { last: undefined };

function entryOf(number, at, isRecent) {
  const { html, text } = body();
  const id = `https://example.org/posts/${number}`;
  if (number % 100 !== 99) stories.last = { title: words(7), url: id };
  const categories = Array.from({ length: below(3) }, () => ({ term: word(zipf(2000)) }));
  const enclosures = random() < 0.02 ? ENCLOSURES : undefined;
  const [author, published, key] = [words(2), at - Math.floor(random() * 3_600_000), keyOf(id)];
  return {
    ...{ ...stories.last, author, html, text, excerpt: text.slice(0, 200), enclosure: null },
    ...{
      details: JSON.stringify({ id, authors: [{ name: author }], categories, enclosures }),
      keys: [key],
      bodyHash: key,
      hash: key,
    },
    ...{ published, datedAt: published, placedAt: at },
    // About 3.5% are unread, most of them recent, and 0.5% are starred.
    read: random() > (isRecent ? 0.6 : 0.005),
    starred: random() < 0.005,
  };
}

export async function fill(store, total) {
  const start = Date.now() - SPAN;
  const feeds = [];
  await store.write([1], async (session) => {
    for (let index = 0; index < FEEDS; index++) {
      const names = { title: words(3), folder: index % 10 === 9 ? null : `Folder ${Math.floor(index / 3) % FOLDERS}` };
      const addresses = { url: `http://127.0.0.1:1/${index}`, siteUrl: `https://example.org/${index}/`, private: true };
      feeds.push(await insertSubscription(session, { userId: 1, ...names, ...addresses }, start));
    }
  });
  for (let done = 0; done < total; done += BATCH) {
    const at = Math.floor(start + SPAN * Math.min(1, (done + BATCH) / total));
    const deliveries = Array.from({ length: Math.min(BATCH, total - done) }, (_, index) => ({
      // The busiest feed has 2% of all entries, and the busiest tenth a third.
      subscription: feeds[Math.floor(random() ** 2 * FEEDS)],
      arrivals: { add: [entryOf(done + index, at, done + index >= total * 0.95)], update: [], aliases: [] },
    }));
    await store.write([1], async (session) => {
      const ids = (await writeArrivals(session, deliveries, at)).flat();
      const tags = Object.entries(TAGS).flatMap(([name, share]) =>
        ids.filter(() => random() < share).map((entryId) => ({ entryId, name })),
      );
      await changeTags(session, 1, tags, at);
      for (const id of ids.filter((one) => one % EDITED_EVERY === 0))
        await addVersions(session, id, [{ title: words(7), url: null, html: body().html, bodyHash: "", seenAt: at }]);
    });
    if (done % 50_000 === 0) console.error(`Filling: ${done} of ${total} entries`);
  }
  const ids = feeds.map(({ id }) => id);
  await store.write([1], (session) => recountUnread(session, ids));
}
