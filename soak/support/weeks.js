// Follows the model's publishers with a real reader for weeks of a test clock, and compares what it has with the truth.
import { once } from "node:events";
import { createServer } from "node:http";
import { createPublisher, randomFrom, wordingOf } from "./publishers.js";

const HOUR = 3_600_000;
/** Quiet days at the end, in which a reader can still find what a false 304 has hidden. */
const QUIET_DAYS = 4;

const postOf = (publisher, { title, html, enclosures }) =>
  publisher.wordings.get(wordingOf({ title, text: html, audio: enclosures?.[0]?.url }));

/** Gives the number of posts served, and a line for each that is lost, doubled or only a version, and for other harm. */
export async function followForWeeks(openReader, { database, seed, count, days, step = 2 }) {
  let now = Date.UTC(2026, 2, 2);
  const publishers = Array.from({ length: count }, (_, n) => createPublisher(`site${n}`, seed, now));
  const server = createServer((request, response) => {
    const [, number, address] = request.url.split("/");
    const { status = 200, headers, body } = publishers[number].answer(address, request, now);
    response.writeHead(status, headers).end(status === 200 ? body : undefined);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const random = randomFrom(seed);
  const reader = await openReader({ database, now: () => new Date(now), random });
  const stars = new Map();
  try {
    for (const [number, publisher] of publishers.entries())
      publisher.feedId = (await reader.subscribe(`http://127.0.0.1:${server.address().port}/${number}/0`)).id;
    for (let hour = step; hour <= (days + QUIET_DAYS) * 24; hour += step) {
      now += step * HOUR;
      if (hour <= days * 24) for (const publisher of publishers) publisher.live(now, step);
      await reader.refresh();
      // The user resumes what a mishap has stopped, and stars an entry now and then.
      for (const { feedId, kind } of await reader.notices()) if (kind !== "failing") await reader.resume(feedId);
      const publisher = publishers[Math.floor(random() * count)];
      const [latest] = (await reader.entries({ feed: publisher.feedId, limit: 1 })).items;
      if (stars.has(latest.id)) continue;
      await reader.mark("starred", [latest.id]);
      stars.set(latest.id, [publisher, postOf(publisher, await reader.entry(latest.id))]);
    }
    return await compare(reader, publishers, stars);
  } finally {
    await reader.close();
    server.close().closeAllConnections();
  }
}

async function compare(reader, publishers, stars) {
  const found = { posts: 0, lost: [], doubled: [], onlyVersions: [], movedStars: [], vanished: [] };
  const describe = ({ name, habits }, post) => `${name} post ${post?.number} ${Object.values(habits).join(" ")}`;
  const feeds = new Set((await reader.feeds()).map(({ id }) => id));
  for (const publisher of publishers) {
    if (!feeds.has(publisher.feedId)) found.vanished.push(describe(publisher));
    const [shown, kept] = [[], new Set()];
    const { items } = await reader.entries({ feed: publisher.feedId, limit: 1000 });
    for (const entry of await reader.fullEntries(items.map(({ id }) => id))) {
      shown.push(postOf(publisher, entry));
      for (const version of entry.edited ? await reader.versions(entry.id) : []) kept.add(postOf(publisher, version));
    }
    for (const post of publisher.posts.filter(({ servedAt }) => servedAt)) {
      const copies = shown.filter((one) => one === post).length;
      found.posts += 1;
      if (copies === 1) continue;
      found[copies > 1 ? "doubled" : kept.has(post) ? "onlyVersions" : "lost"].push(describe(publisher, post));
    }
  }
  for (const [id, [publisher, post]] of stars) {
    const entry = await reader.entry(id);
    if (!entry.starred || postOf(publisher, entry) !== post) found.movedStars.push(describe(publisher, post));
  }
  return found;
}
