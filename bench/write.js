// Writes the same seeded feeds with Godwit, feed and feedsmith, and compares CPU time. Run `npm run build` first.
import { Feed } from "feed";
import { generateAtomFeed, generateJsonFeed, generateRssFeed } from "feedsmith";
import { parseFeed, writeFeed } from "../dist/formats/index.js";

const WORDS = "the tide turns and godwits leave Alaska for New Zealand without a stop café it’s 11,000 km".split(" ");
const SIZES = [
  { name: "25 × 3 KB", entries: 25, bytes: 3000 },
  { name: "25 × 300 B", entries: 25, bytes: 300 },
  { name: "1,000 × 3 KB", entries: 1000, bytes: 3000 },
];
const ROUNDS = 5;
const ROUND_MS = 60;

let seed = 1;
function words(count) {
  return Array.from({ length: count }, () => {
    seed = (seed * 48271) % 2147483647;
    return WORDS[seed % WORDS.length];
  }).join(" ");
}

function makeFeed({ entries, bytes }) {
  const site = "https://example.org/";
  const entry = (_, index) => {
    const date = new Date(1_700_000_000_000 - index * 3_600_000);
    const paragraph = () => `<p>${words(45)} &amp; <a href="${site}${index}">${words(3)}</a></p>`;
    return {
      id: `tag:example.org,2023:${index}`,
      url: `${site}${index}`,
      title: words(8),
      summary: words(20),
      content: Array.from({ length: bytes / 300 }, paragraph).join("\n"),
      published: date,
      updated: date,
      authors: [{ name: "Ann", email: "ann@example.org" }],
      categories: [{ term: words(1) }, { term: words(1) }],
    };
  };
  const head = { id: "tag:example.org,2023:feed", title: words(3), description: words(10), siteUrl: site };
  return { ...head, updated: new Date(1_700_000_000_000), entries: Array.from({ length: entries }, entry) };
}

// Each library's own model is built beforehand: only the writing is timed.
function withFeed({ id, title, description, siteUrl, updated, entries }) {
  const feed = new Feed({ id, title, description, link: siteUrl, updated });
  for (const { id, url, title, summary, content, published, updated, authors, categories } of entries) {
    const category = categories.map(({ term }) => ({ name: term, term }));
    feed.addItem({
      id,
      link: url,
      title,
      description: summary,
      content,
      published,
      date: updated,
      author: authors,
      category,
    });
  }
  return { "rss-2.0": () => feed.rss2(), "atom-1.0": () => feed.atom1(), "json-1.1": () => feed.json1() };
}

function withFeedsmith({ id, title, description, siteUrl, updated, entries }) {
  const rss = { title, description, link: siteUrl, lastBuildDate: updated, items: [] };
  const atom = {
    id,
    title: { value: title },
    subtitle: { value: description },
    links: [{ href: siteUrl }],
    updated,
    entries: [],
  };
  const json = { title, description, home_page_url: siteUrl, items: [] };
  for (const { id, url, title, summary, content, published, updated, authors, categories } of entries) {
    const tags = categories.map(({ term }) => term);
    rss.items.push({
      guid: { value: id, isPermaLink: false },
      link: url,
      title,
      description: summary,
      content: { encoded: content },
      pubDate: published,
      authors,
      categories: tags.map((name) => ({ name })),
    });
    atom.entries.push({
      id,
      links: [{ href: url }],
      title: { value: title },
      summary: { value: summary, type: "html" },
      content: { value: content, type: "html" },
      published,
      updated,
      authors,
      categories,
    });
    json.items.push({
      id,
      url,
      title,
      summary,
      content_html: content,
      date_published: published,
      date_modified: updated,
      authors,
      tags,
    });
  }
  return {
    "rss-2.0": () => generateRssFeed(rss),
    "atom-1.0": () => generateAtomFeed(atom),
    "json-1.1": () => JSON.stringify(generateJsonFeed(json)),
  };
}

/** CPU milliseconds for one document. A search in it makes the engine join a string built in pieces. */
function time(write, batch) {
  const start = process.cpuUsage();
  for (let runs = 1; ; runs++) {
    for (let each = 0; each < batch; each++) if (write().indexOf("example") < 0) throw new Error("Nothing was written");
    const { user, system } = process.cpuUsage(start);
    if (user + system >= ROUND_MS * 1000) return (user + system) / 1000 / runs / batch;
  }
}

const rows = [];
for (const size of SIZES) {
  const feed = makeFeed(size);
  const peers = [withFeed(feed), withFeedsmith(feed)];
  for (const format of ["rss-2.0", "atom-1.0", "json-1.1"]) {
    const writers = [() => writeFeed(feed, { format }), ...peers.map((peer) => peer[format])];
    for (const write of writers) {
      if (parseFeed(write()).entries.at(-1).content !== feed.entries.at(-1).content) throw new Error(`Wrong ${format}`);
    }
    const rounds = Array.from({ length: ROUNDS }, () =>
      writers.map((write) => time(write, Math.ceil(250 / size.entries))),
    );
    const [own, ...others] = writers.map((_, index) => Math.min(...rounds.map((round) => round[index])));
    const round = (number, digits) => Number(number.toFixed(digits));
    rows.push({
      entries: size.name,
      format,
      "Godwit, ms": round(own, 3),
      "feed, ms": round(others[0], 3),
      "feedsmith, ms": round(others[1], 3),
      "times the faster peer": round(Math.min(...others) / own, 1),
    });
  }
}
console.table(rows);
