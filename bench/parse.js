// Bytes to a complete feed, in CPU time, beside feedsmith and rss-parser.
// Usage: node bench/parse.js [FOLDER_OF_REAL_FEEDS]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseFeed as feedsmith } from "feedsmith";
import RssParser from "rss-parser";
import { parseFeed } from "../dist/formats/parse.js";

const parsers = {
  godwit: (bytes) => parseFeed(bytes),
  feedsmith: (bytes) => feedsmith(bytes.toString()),
  "rss-parser": (bytes) => new RssParser().parseString(bytes.toString()),
};

let seed = 1;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const WORDS = "the of and a to in is it’s tide mudflat wader flock estuary north wind season count long flight".split(
  " ",
);
const words = (count) => Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(" ");
const escaped = (html) => html.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const date = (n) => new Date(Date.UTC(2025, 0, 1) - n * 3_600_000);

function body(length) {
  let html = "";
  while (html.length < length) {
    html += `<p>${words(25)} <a href="https://example.org/${random(1e6)}">${words(3)}</a> ${words(15)}.</p>\n`;
  }
  return html;
}

const rss = (items) => `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
<channel><title>${words(3)}</title><link>https://example.org/</link><description>${words(9)}</description>
${items}</channel></rss>`;
const item = (n, length, more) => `<item>
  <title>${words(6)}</title><link>https://example.org/${n}</link><guid isPermaLink="false">post-${n}</guid>
  <pubDate>${date(n).toUTCString()}</pubDate><description><![CDATA[${body(length)}]]></description>${more}
</item>\n`;

const SHAPES = {
  RSS: [rss, (n, length) => item(n, length, `<dc:creator>${words(2)}</dc:creator><category>${words(1)}</category>`)],
  Atom: [
    (entries) => `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom"><id>tag:example.org,2025:feed</id><title>${words(3)}</title>
<updated>${date(0).toISOString()}</updated><link href="https://example.org/"/>${entries}</feed>`,
    (n, length) => `<entry>
  <id>tag:example.org,2025:${n}</id><title>${words(6)}</title><link href="https://example.org/${n}"/>
  <updated>${date(n).toISOString()}</updated><author><name>${words(2)}</name></author>
  <content type="html">${escaped(body(length))}</content>
</entry>\n`,
  ],
  podcast: [
    rss,
    (n) =>
      item(
        n,
        600,
        `<enclosure url="https://example.org/${n}.mp3" length="${random(1e8)}" type="audio/mpeg"/>
  <itunes:duration>${random(5000)}</itunes:duration><itunes:episode>${n}</itunes:episode>
  <itunes:explicit>false</itunes:explicit><itunes:image href="https://example.org/${n}.jpg"/>`,
      ),
  ],
};

function made(shape, size) {
  const [wrap, entry] = SHAPES[shape];
  let entries = "";
  for (let n = 0; entries.length < size - 400; n++) entries += entry(n, size < 10_000 ? 200 : 3000);
  return Buffer.from(wrap(entries));
}

/** The files that every parser reads, so that all do the same work. */
async function realFeeds(folder) {
  const feeds = [];
  for (const name of readdirSync(folder)) {
    try {
      const bytes = readFileSync(join(folder, name));
      for (const parse of Object.values(parsers)) await parse(bytes);
      feeds.push(bytes);
    } catch {}
  }
  return feeds;
}

/** MB a second of CPU time, over whole passes that take at least a quarter of a second. */
async function speed(parse, documents) {
  const size = documents.reduce((sum, bytes) => sum + bytes.length, 0);
  const start = process.cpuUsage();
  for (let done = 0; ; ) {
    for (const goal = done + 500_000; done < goal; done += size) for (const bytes of documents) await parse(bytes);
    const { user, system } = process.cpuUsage(start);
    if (user + system >= 250_000) return done / (user + system);
  }
}

// Node decodes ASCII thirty times faster than text with one curly quote in it, for every parser alike.
const ascii = (bytes) => Buffer.from(bytes.toString().replaceAll("’", "'"));

const workloads = [
  ["RSS, 2 KB", () => [made("RSS", 2e3)]],
  ["Atom, 2 KB", () => [made("Atom", 2e3)]],
  ["RSS, 100 KB", () => [made("RSS", 1e5)]],
  ["Atom, 100 KB", () => [made("Atom", 1e5)]],
  ["RSS, 100 KB, ASCII", () => [ascii(made("RSS", 1e5))]],
  ["Atom, 100 KB, ASCII", () => [ascii(made("Atom", 1e5))]],
  ["Atom, 2 MB", () => [made("Atom", 2e6)]],
  ["podcast, 20 MB", () => [made("podcast", 2e7)]],
];
if (process.argv[2]) workloads.unshift(["real feeds", () => realFeeds(process.argv[2])]);

const row = (first, cells) => console.log(first.padEnd(20) + cells.map((cell) => cell.padStart(12)).join(""));
row("Parsing, MB/s", [...Object.keys(parsers), "ratio"]);
for (const [name, load] of workloads) {
  const documents = await load();
  // Each parser's best round counts. The first rounds warm the code, and taking turns spreads other load evenly.
  const speeds = [0, 0, 0];
  for (let round = 0; round < 5; round++) {
    for (const [index, parse] of Object.values(parsers).entries()) {
      speeds[index] = Math.max(speeds[index], await speed(parse, documents));
    }
  }
  const [own, ...peers] = speeds;
  row(name, [...speeds.map((value) => value.toFixed(0)), `${(own / Math.max(...peers)).toFixed(1)}x`]);
}
