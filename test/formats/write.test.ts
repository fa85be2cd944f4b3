import { execFileSync, spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { completeFeed, escapeHtml, htmlToText, parseFeed, writeFeed, writeRedirect } from "../../src/formats/index.js";
import { available } from "../support/programs.js";
import { FORMATS, fullFeed } from "./write-sample.js";

const through = (feed, format) => parseFeed(new TextEncoder().encode(writeFeed(feed, { format })));
const errorsIn = (text) => checkFeed(text).filter(({ level }) => level === "error");
const at = (value, path) => path.split(".").reduce((inner, key) => inner?.[key], value);

// What each format holds, as paths into the feed and into an entry.
const CHANNEL =
  "title description siteUrl language copyright image published updated skipHours skipDays docs rating textInput managingEditor webMaster";
const MODULES = "hubs paging selfUrl newUrl ended syndication dublinCore itunes podcast contributors generator id";
const ITEM = "id url title summary content baseUrl published copyright contributors enclosures dublinCore";
const ITEM_MODULES = "commentsUrl image media itunes podcast youtube";
const HOLDS = {
  "rss-0.91": [CHANNEL, "title url"],
  "rss-0.92": [`${CHANNEL} cloud`, "title url summary source enclosures.0 categories.0.term categories.0.scheme"],
  "rss-1.0": [
    "id title description siteUrl language copyright published updated image.url image.title image.link textInput authors.0.name contributors categories.0.term syndication dublinCore newUrl ended",
    `${ITEM} updated authors.0.name authors.1 categories.0.term`,
  ],
  "rss-2.0": [
    `${CHANNEL} ${MODULES} cloud ttl icon authors.0.name authors.0.email categories.0.term categories.0.scheme`,
    `${ITEM} ${ITEM_MODULES} updated source authors.0.name authors.0.email authors.1 categories.0.term categories.0.scheme`,
  ],
  "atom-0.3": [
    `${MODULES} title description siteUrl language copyright updated authors categories.0.term`,
    `${ITEM} ${ITEM_MODULES} updated authors categories.0.term`,
  ],
  "atom-1.0": [
    `${MODULES} title description siteUrl language copyright updated authors categories.0 image.url icon`,
    `${ITEM} ${ITEM_MODULES} updated authors categories source`,
  ],
  "json-1.1": [
    "id title description siteUrl selfUrl language image.url icon hubs paging.next authors.0.name authors.0.url",
    "id url title content published updated image enclosures authors.0.name authors.0.url authors.1 categories.0.term",
  ],
};

const PIECES = [
  "&",
  "<",
  ">",
  '"',
  "'",
  "]]>",
  "&amp;",
  "&#60;",
  "&copy;",
  "&x;",
  "<b>",
  "</b>",
  "<!--",
  "<![CDATA[",
  " ",
];
const piece = fc.oneof(fc.constantFrom(...PIECES, "é", "中", "🐦", "\\", "$&"), fc.stringMatching(/^[a-z]{1,3}$/));
const text = fc.array(piece, { maxLength: 5 }).map((pieces) => `a${pieces.join("")}z`);
const html = fc
  .array(fc.oneof(piece, fc.constantFrom("\r\n", "\t", "\n")))
  .map((pieces) => `<p>${pieces.join("")}</p>`);
const date = fc.integer({ min: 0, max: 1_700_000_000 }).map((seconds) => new Date(seconds * 1000));
const feeds = fc
  .tuple(fc.infiniteStream(text), fc.infiniteStream(html), date, date)
  .map(([texts, htmls, one, other]) => {
    const feed = fullFeed(
      () => texts.next().value,
      () => htmls.next().value,
    );
    return { ...feed, updated: one, entries: [{ ...feed.entries[0], published: other }] };
  });

describe.each(FORMATS)("%s", (format) => {
  test("writing, then parsing, keeps all that the format can hold", () => {
    const [ofFeed, ofEntry] = HOLDS[format].map((paths) => paths.split(" "));
    const paths = [...ofFeed, ...ofEntry.map((path) => `entries.0.${path}`)];
    const held = (feed) => Object.fromEntries(paths.map((path) => [path, at(feed, path)]));
    expect(Object.values(held(fullFeed()))).not.toContain(undefined);
    fc.assert(
      fc.property(feeds, (feed) => {
        const read = through(feed, format);
        expect(`${read.format}-${read.version}`).toBe(format);
        expect(read.warnings).toEqual([]);
        expect(held(read)).toEqual(held(feed));
        expect(errorsIn(writeFeed(feed, { format }))).toEqual([]);
      }),
      { seed: 6, numRuns: 60 },
    );
  });

  test("characters that XML forbids are dropped, and the rest of the text stays", () => {
    const feed = fullFeed(
      (name) => `${name}\0\x1b\uffff!`,
      () => "<p>]]\0></p>",
    );
    expect(through(feed, format).entries[0].title).toBe("One!");
    expect(errorsIn(writeFeed(feed, { format }))).toEqual([]);
    expect(writeFeed({ ...feed, title: "a\ud800b" }, { format }).isWellFormed()).toBe(true);
  });

  test("completeFeed makes any feed writable, the same way each time, and leaves its input alone", () => {
    const some = (fields) => fc.record(fields, { requiredKeys: [] });
    const url = fc.constantFrom("https://example.org/a", "/relative", "", `https://example.org/${"x".repeat(600)}`);
    const words = fc.oneof(text, fc.constantFrom("", " ", "long ".repeat(200)));
    const id = fc.constantFrom("1", "two words", "urn:x:1", "");
    const enclosures = fc.constant([{ url: "https://example.org/a.MP3?x=1" }]);
    const entry = some({ id, url, title: words, summary: html, content: words, published: date, enclosures });
    const entries = fc.array(entry, { minLength: 1, maxLength: 18 });
    fc.assert(
      fc.property(some({ id, title: words, description: words, siteUrl: url }), entries, (head, entries) => {
        const feed = { ...head, entries };
        const before = structuredClone(feed);
        const convert = () => writeFeed(completeFeed(feed, format), { format });
        expect(errorsIn(convert())).toEqual([]);
        expect(convert()).toBe(convert());
        expect(parseFeed(convert()).entries).toHaveLength(Math.min(entries.length, format === "rss-0.91" ? 15 : 20));
        expect(feed).toEqual(before);
      }),
      { seed: 6, numRuns: 100 },
    );
  });
});

test.each([
  ["rss-0.91", "feed.language"],
  ["rss-0.91", "entries[0].url"],
  ["rss-0.92", "feed.description"],
  ["rss-1.0", "feed.entries"],
  ["rss-1.0", "entries[0].title"],
  ["rss-2.0", "feed.siteUrl"],
  ["rss-2.0", "entries[0].enclosures[0].type"],
  ["atom-0.3", "entries[0].published"],
  ["atom-1.0", "feed.id"],
  ["atom-1.0", "feed.updated"],
  ["atom-1.0", "entries[0].id"],
  ["json-1.1", "feed.title"],
  ["json-1.1", "entries[0].id"],
])("%s without %s is an error that names it", (format, field) => {
  const feed = fullFeed();
  const path = `.${field.replace("feed.", "").replace(/\[(\d)\]/g, ".$1")}`;
  delete at({ "": feed }, path.slice(0, path.lastIndexOf(".")))[path.split(".").at(-1)];
  expect(() => writeFeed(feed, { format })).toThrow(
    expect.objectContaining({ code: "missing-field", message: expect.stringContaining(field) }),
  );
});

test("Atom needs an author on the feed or on every entry", () => {
  const feed = { ...fullFeed(), authors: [] };
  expect(writeFeed(feed, { format: "atom-1.0" })).toContain("<name>Bo</name>");
  feed.entries[0].authors = [];
  expect(() => writeFeed(feed, { format: "atom-1.0" })).toThrow("feed.authors or entries[0].authors");
});

test.each([
  ["atom-1.0", { id: "7" }, "invalid-field", "feed.id"],
  ["rss-2.0", { updated: new Date("never") }, "invalid-field", "feed.updated"],
  ["json-1.1", { published: "2024-05-01" }, "invalid-field", "feed.published"],
  ["rss-2.0", { siteUrl: "example.org" }, "invalid-field", "feed.siteUrl"],
  ["rss-2.0", { title: 7 }, "invalid-field", "feed.title"],
  ["atom-1.0", { authors: ["Ann"] }, "invalid-field", "feed.authors"],
  ["rss-2.0", { authors: { name: "Ann" } }, "invalid-field", "feed.authors"],
  ["json-1.1", { categories: [{ name: "Birds" }] }, "invalid-field", "feed.categories[0].term"],
  ["json-1.1", { entries: [null] }, "invalid-field", "feed.entries"],
  ["rss-2.0", { entries: [{ title: "T", categories: ["Birds"] }] }, "invalid-field", "entries[0].categories"],
  ["rss-2.0", { entries: [{ title: "T", enclosures: ["/1.mp3"] }] }, "invalid-field", "entries[0].enclosures"],
  ["rss", {}, "unknown-format", "rss-2.0"],
])("%s refuses %o", (format, change, code, named) => {
  expect(() => writeFeed({ ...fullFeed(), ...change }, { format })).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(named) }),
  );
});

test("a small feed needs no lists, and declares no namespace that it does not use", () => {
  const feed = { title: "A & B", siteUrl: "https://example.org/", description: "D", image: { url: "/a.png" } };
  expect(writeFeed(feed, { format: "rss-2.0" })).toBe(`<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>A &amp; B</title>
    <link>https://example.org/</link>
    <description>D</description>
    <image>
      <url>https://example.org/a.png</url>
      <title>A &amp; B</title>
      <link>https://example.org/</link>
    </image>
  </channel>
</rss>
`);
});

test("RSS 0.91 keeps its limits, splits no character, and has text where there was HTML", () => {
  const feed = fullFeed(() => "🐦".repeat(300));
  const summary = `<b>bold</b> ${escapeHtml("<script>&".repeat(100))}`;
  feed.entries = Array(20).fill({ ...feed.entries[0], summary });
  const read = through(feed, "rss-0.91");
  expect(read.entries).toHaveLength(15);
  expect(read.title).toBe(`${"🐦".repeat(49)}…`);
  expect(read.entries[0].summary).not.toContain("<");
  expect(htmlToText(read.entries[0].summary)).toMatch(/^bold <script>&<script>.*…$/);
  expect(errorsIn(writeFeed(feed, { format: "rss-0.91" }))).toEqual([]);
});

test("RSS 2.0 has one enclosure, and carries the others as Media RSS", () => {
  const feed = fullFeed();
  delete feed.entries[0].media;
  expect(writeFeed(feed, { format: "rss-2.0" }).match(/<enclosure/g)).toHaveLength(1);
  expect(through(feed, "rss-2.0").entries[0].enclosures).toEqual(feed.entries[0].enclosures);
});

test("completeFeed takes what is lacking from what is there", () => {
  const published = new Date("2024-05-01T10:00:00Z");
  const entry = { url: "https://example.org/1", summary: "<p>First words</p>", published };
  const feed = { title: "News", entries: [{ ...entry, enclosures: [{ url: "https://example.org/1.mp3" }] }] };
  expect(completeFeed(feed, "atom-1.0", { url: "https://example.org/feed" })).toMatchObject({
    id: "https://example.org/feed",
    updated: published,
    authors: [{ name: "News" }],
    entries: [{ id: entry.url, title: "First words", updated: published }],
  });
  expect(completeFeed(feed, "rss-2.0")).toMatchObject({
    description: "News",
    siteUrl: "https://example.org/",
    entries: [{ enclosures: [{ type: "audio/mpeg" }] }],
  });
});

test("completeFeed finds the site of a host with an accent, however often it is called", () => {
  const siteOf = () => completeFeed({ selfUrl: "https://bücher.example/feed" }, "rss-2.0").siteUrl;
  expect(new Set(Array.from({ length: 50_000 }, siteOf))).toEqual(new Set(["https://xn--bcher-kva.example/"]));
});

test("an empty feed converts to RSS 1.0, which must have an item, with its site as that item", () => {
  const feed = completeFeed({ title: "News", siteUrl: "https://example.org/" }, "rss-1.0");
  expect(through(feed, "rss-1.0").entries).toMatchObject([{ title: "News", url: "https://example.org/" }]);
});

test("JSON holds any text exactly", () => {
  fc.assert(
    fc.property(fc.oneof(html, fc.string({ unit: "binary" }), fc.string({ unit: "binary-ascii" })), (content) => {
      const name = `a${content}`;
      const entry = { id: name, title: name, content, authors: [{ name }], categories: [{ term: name }] };
      expect(JSON.parse(writeFeed({ title: "T", entries: [entry] }, { format: "json-1.1" })).items).toEqual([
        { id: name, title: name, content_html: content, authors: [{ name }], tags: [name] },
      ]);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test("JSON holds text that is dense with quotes, or has half an emoji", () => {
  for (const content of ['"\n'.repeat(500), 'a"\ud83d"b', "\\"]) {
    const text = writeFeed({ title: "T", entries: [{ id: "1", content }] }, { format: "json-1.1" });
    expect(JSON.parse(Buffer.from(text).toString()).items[0].content_html).toBe(content);
  }
});

test("a time of any year is written as RFC 3339 has it", () => {
  const seconds = fc.integer({ min: -62_167_219_200, max: 253_402_300_799 });
  fc.assert(
    fc.property(seconds, fc.constantFrom(0, 0, 7), (second, fraction) => {
      const published = new Date(second * 1000 + fraction);
      const text = writeFeed({ title: "T", entries: [{ id: "1", content: "", published }] }, { format: "json-1.1" });
      expect(JSON.parse(text).items[0].date_published).toBe(published.toISOString().replace(".000", ""));
    }),
    { seed: 6, numRuns: 500 },
  );
});

test("a made id outlives an edit of the entry, and a change of the feed's title, address and window", () => {
  const idOf = (feed) => completeFeed(feed, "atom-1.0").entries.at(-1).id;
  const later = { title: "B", siteUrl: "https://example.net/", entries: [{ id: "8" }, { id: "7", title: "Edited" }] };
  expect(idOf(later)).toMatch(/^urn:uuid:/);
  expect(idOf(later)).toBe(idOf({ title: "A", entries: [{ id: "7", title: "Draft" }] }));
});

test("a redirect reads back as its location, or as gone", () => {
  const location = "https://example.org/new?a=1&b=2";
  expect(() => parseFeed(writeRedirect(location))).toThrow(expect.objectContaining({ code: "xml-redirect", location }));
  expect(writeRedirect()).toContain("<redirect>\n  <newLocation/>\n</redirect>");
  for (const bad of ["", "/new", "javascript:alert(1)"]) expect(() => writeRedirect(bad)).toThrow("whole URL");
});

const python = ["/usr/bin/python3", "python3"].find(
  (path) => spawnSync(path, ["-c", "import feedparser"]).status === 0,
);

test.skipIf(!available("Python's feedparser", python))("feedparser reads each XML format without complaint", () => {
  const script = `import feedparser, io, json, sys
feeds = [feedparser.parse(io.BytesIO(text.encode())) for text in json.load(sys.stdin.buffer)]
print(json.dumps([[str(f.get("bozo_exception", "")), f.version, f.entries[0].link, f.entries[0].title] for f in feeds]))`;
  const versions = ["rss091n", "rss092", "rss10", "rss20", "atom03", "atom10"];
  const samples = [fullFeed((name) => `${name} & é\0`), ...fc.sample(feeds, { seed: 6, numRuns: 10 })];
  const documents = samples.flatMap((feed) => FORMATS.slice(0, -1).map((format) => writeFeed(feed, { format })));
  const read = JSON.parse(execFileSync(python, ["-c", script], { input: JSON.stringify(documents) }));
  expect(read.slice(0, 6).map((row) => row[3])).toEqual(Array(6).fill("One & é"));
  expect(read.map((row) => row.slice(0, 3))).toEqual(
    samples.flatMap(() => versions.map((version) => ["", version, "https://example.org/1?a=1&b=2"])),
  );
});

test("a made id stays with its entry when others with the same URL come before it", () => {
  const incidents = [3, 2, 1].map((n) => ({ title: `Incident ${n}`, url: "https://example.org/status" }));
  const ids = (entries) => completeFeed({ title: "Status", entries }, "atom-1.0").entries.map(({ id }) => id);
  expect(ids(incidents).slice(1)).toEqual(ids(incidents.slice(1)));
});

test("RSS 2.0 has no relative URL in its modules, and keeps HTML that speaks of CDATA", () => {
  const summary = "<p>See </description> <![CDATA[ too</p>";
  const enclosures = ["/a.mp3", "/b.mp3"].map((url) => ({ url, type: "audio/mpeg" }));
  const entries = [{ title: "A", summary, image: "/a.png", enclosures }];
  const feed = { title: "T", description: "D", siteUrl: "https://example.org/", selfUrl: "/feed", entries };
  const text = writeFeed(feed, { format: "rss-2.0" });
  expect(text).not.toContain('="/');
  expect(parseFeed(text).entries[0].summary).toBe(summary);
});
