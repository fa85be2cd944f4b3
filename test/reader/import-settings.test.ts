import { describe, expect, test } from "vitest";
import { xpathToCss } from "../../src/reader/transfer/sources/xpath.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { freshRssDatabase, freshRssZip, MINIFLUX_KEY, minifluxServer } from "../support/other-readers.js";
import { testReader, titles } from "../support/reader.js";

const opml = (lines) => Buffer.from(`<opml version="2.0"><body>${lines}</body></opml>`);
const fromMiniflux = async (reader, feeds, user = {}) =>
  reader.transfer.importMiniflux({ url: (await minifluxServer(feeds, user)).origin, key: MINIFLUX_KEY });
const feedAt = (url, more = {}) => ({ url, title: "Notes", entries: [], ...more });

describe.each([
  [
    "Miniflux's API",
    /content rewrite rules; its proxy URL/,
    (reader, url) => {
      const row = { user_agent: "Mine/1", cookie: "id=s3cret", crawler: true, scraper_rules: "main > p" };
      const rest = { rewrite_rules: "add_image_title", proxy_url: "http://a:s3cret@proxy.test", ntfy_priority: 3 };
      return fromMiniflux(reader, [
        feedAt(url, { row: { ...row, ...rest, hide_globally: true, disable_http2: false } }),
      ]);
    },
  ],
  [
    "Miniflux's OPML",
    /self-signed/,
    (reader, url) =>
      reader.transfer.importFile(
        opml(`<outline text="Notes" xmlUrl="${url}" miniflux:userAgent="Mine/1" miniflux:cookie="id=s3cret"
          miniflux:crawler="true" miniflux:scraperRules="main &gt; p" miniflux:hideGlobally="true"
          miniflux:allowSelfSignedCertificates="true" miniflux:disabled="false"/>`),
      ),
  ],
  [
    "FreshRSS's database",
    /its timeout; its proxy; accepting any certificate; a header \(Godwit sets the header host itself\)/,
    (reader, url) => {
      const curl_params = { 10018: "Mine/1", 10023: ["Cookie: id=s3cret", "Host: a"], 10004: "s3cret.test:80" };
      const attributes = { curl_params, ssl_verify: false, timeout: 30, SimplePieHash: "1", archiving: null };
      const row = { pathEntries: "main > p", priority: 0, attributes };
      return reader.transfer.importFile(freshRssDatabase([feedAt(url, { row })]));
    },
  ],
  [
    "FreshRSS's ZIP",
    /conditions for fetching/,
    (reader, url) => {
      const outline = `frss:cssFullContent="main &gt; p" frss:CURLOPT_USERAGENT="Mine/1" frss:priority="category"
        frss:CURLOPT_HTTPHEADER="Accept: */*&#10;Cookie: id=s3cret" frss:cssFullContentConditions="intitle:a"`;
      return reader.transfer.importFile(freshRssZip([feedAt(url, { outline })]));
    },
  ],
])("%s", (_, leftBehind, run) => {
  test("brings headers and settings, and names the others without their values", async () => {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const result = await run(reader, site.set("/feed", rss([])));
    expect(result.notes).toEqual([{ title: "Notes", reason: expect.stringMatching(leftBehind) }]);
    expect(await reader.feeds()).toMatchObject([{ fullText: true, articleSelector: "main > p", quiet: true }]);
    await reader.refresh();
    expect(site.requests[0].headers).toMatchObject({ "user-agent": "Mine/1", cookie: "id=s3cret" });
    expect(JSON.stringify([result, await reader.feeds(), await reader.exportOpml()])).not.toContain("s3cret");
  });

  test("leaves a feed that the user has as it is, and says what it lacks", async () => {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const { url } = await reader.subscribe(site.set("/feed", rss([])));
    expect((await run(reader, url)).notes[0].reason).toMatch(/already.*header cookie.*whole articles/);
    expect(await reader.feeds()).toMatchObject([{ fullText: false, headers: [] }]);
  });
});

test("FreshRSS's time between polls and its parts to leave out carry over, and a broken selector is named", async () => {
  const { reader } = await testReader();
  const row = { ttl: 7200, pathEntries: "//div", attributes: { path_entries_filter: ".ad, nav &gt; a" } };
  const { notes } = await reader.transfer.importFile(freshRssDatabase([feedAt("https://example.org/", { row })]));
  expect(await reader.feeds()).toMatchObject([{ interval: 120, articleSelector: null, articleOmit: ".ad, nav > a" }]);
  expect(notes[0].reason).toMatch(/selector for articles.*not a CSS selector/);
});

describe("filter rules", () => {
  const ENTRIES = [
    item("Sport today", { author: "Ann", url: "https://example.org/a/1" }),
    item("Transport (C++)", { author: "Bo", url: "https://example.org/ads/2" }),
    item("Weather", { author: "Ann", extra: "<category>Open air</category>", date: "2020-01-01" }),
  ];
  const [SPORT, TRANSPORT, WEATHER] = ENTRIES.map(({ title }) => title);

  /** The titles that arrive as read in the feed with the rule, and in another whose name holds the first's id. */
  async function marked(run, given) {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const [ruled, other] = ["/ruled", "/other"].map((path) => site.set(path, rss(ENTRIES)));
    const feeds = [feedAt(ruled, { folder: "R&D", ...given }), feedAt(other, { title: "Radio 1 01" })];
    const { notes } = await run(reader, feeds);
    const rules = await reader.queries.list();
    await run(reader, feeds);
    expect(await reader.queries.list()).toEqual(rules);
    await reader.refresh();
    const read = async (feed) => (await titles(reader, { feed, unread: false })).sort();
    return { reader, notes, ruled: await read(ruled), other: await read(other) };
  }
  const leftBehind = (text) => ({ ruled: [], notes: [{ title: "Notes", reason: expect.stringContaining(text) }] });

  test.each([
    [{ block_filter_entry_rules: "EntryTitle=(?i)sport" }, [SPORT, TRANSPORT]],
    [{ block_filter_entry_rules: "EntryTitle=sport\r\nEntryTag=^Open air$" }, [TRANSPORT, WEATHER]],
    [{ block_filter_entry_rules: "EntryURL=/ads/\nEntryDate=before:2021-01-01" }, [TRANSPORT, WEATHER]],
    [{ blocklist_rules: "^Bo|air" }, [TRANSPORT, WEATHER]],
    [{ keeplist_rules: "Ann" }, [TRANSPORT]],
    [{ keep_filter_entry_rules: "EntryAuthor=Bo\nEntryTitle=Sport t", keeplist_rules: "nothing" }, [WEATHER]],
  ])("Miniflux's %j", async (row, ruled) => {
    expect(await marked(fromMiniflux, { row })).toMatchObject({ ruled, other: [], notes: [] });
  });

  test.each([
    [{ block_filter_entry_rules: "EntryContent=text" }, "EntryContent=text"],
    [{ keep_filter_entry_rules: "EntryAuthor=Bo\nEntryContent=text" }, "EntryAuthor=Bo"],
    [{ keeplist_rules: "(?!a)" }, "(?!a)"],
  ])("Miniflux's %j is named, and marks nothing", async (row, text) => {
    expect(await marked(fromMiniflux, { row })).toMatchObject(leftBehind(text));
  });

  test("Miniflux's keep rules for all feeds count together with a feed's own", async () => {
    const run = (reader, feeds) => fromMiniflux(reader, feeds, { keep_filter_entry_rules: "EntryAuthor=Bo" });
    expect(await marked(run, { row: { keep_filter_entry_rules: "EntryTitle=Weather" } })).toMatchObject({
      ruled: [SPORT],
      other: [SPORT, WEATHER],
    });
  });

  const filters = (search, action = "read") => ({ filters: [{ search, actions: [action] }] });
  const fromFreshRss = (reader, feeds) => reader.transfer.importFile(freshRssDatabase(feeds));

  test.each([
    ["intitle:SPORT", [SPORT, TRANSPORT]],
    ["intitle:&quot;(c++)&quot;", [TRANSPORT]],
    ["intitle:sport -author:ann OR #open+air", [TRANSPORT, WEATHER]],
    ["intitle:/sport/ OR intitle:/^weather$/i", [TRANSPORT, WEATHER]],
    ["!inurl:org/ads/ !#open", [SPORT, WEATHER]],
  ])("FreshRSS's %s", async (search, ruled) => {
    const row = { attributes: filters(search) };
    expect(await marked(fromFreshRss, { row })).toMatchObject({ ruled, other: [], notes: [] });
  });

  test.each(["sport", "intitle:sport date:P1W", "!(intitle:a OR intitle:b)", "intitle:/(?<!a)b/"])(
    "FreshRSS's %s is named, and marks nothing",
    async (search) => {
      expect(await marked(fromFreshRss, { row: { attributes: filters(search) } })).toMatchObject(leftBehind(search));
    },
  );

  test("FreshRSS's filters of a category and of a label, and those in its OPML", async () => {
    const attributes = { "R&D": filters("author:Bo", "star"), Later: filters("intitle:weather", "label") };
    const run = (reader, feeds) => reader.transfer.importFile(freshRssDatabase(feeds, attributes));
    const { reader } = await marked(run, { entries: [item("old", { labels: ["Later"], date: "2019-01-01" })] });
    expect(await titles(reader, { starred: true })).toEqual([TRANSPORT]);
    expect((await titles(reader, { query: "tag:later" })).sort()).toEqual([WEATHER, WEATHER, "old"]);

    const outline = 'frss:filtersActionRead="author:Bo&#10;intitle:weather"';
    const zipped = await marked((reader, feeds) => reader.transfer.importFile(freshRssZip(feeds)), { outline });
    expect(zipped).toMatchObject({ ruled: [TRANSPORT, WEATHER], other: [] });
  });
});

test.each([freshRssDatabase, freshRssZip])(
  "FreshRSS's labels become tags, also of a feed that stays behind",
  async (make) => {
    const { reader } = await testReader();
    const entries = (name) => [item(name, { labels: ["R&D", "To read"] }), item("plain")];
    const feeds = [
      feedAt("https://example.org/a", { entries: entries("a") }),
      feedAt("https://example.org/b", { entries: entries("b"), scraper: true }),
    ];
    await reader.transfer.importFile(make(feeds));
    const all = await reader.fullEntries((await reader.entryIds({ query: 'tag:"to read"' })).items);
    expect(all).toMatchObject(["b", "a"].map((title) => ({ title, tags: ["R&D", "To read"] })));
  },
);

describe("FreshRSS's scrapers", () => {
  test.each([
    ["//article", "article"],
    [`//div[@id="news"]/ul//li[ contains(@class, 'a]"b') and @lang ]`, 'div[id="news"] > ul li[class*="a]\\"b"][lang]'],
    ["//*[contains(concat(' ', normalize-space(@class), ' '), ' post ')]", '*[class~="post"]'],
    ["/html/body/div[2]/*[last()]", "html > body > div:nth-of-type(2) > *:last-child"],
    [".//tr[td][not(.//th)] | descendant::a[starts-with(@href,'/p')]", 'tr:has(> td):not(:has(th)), a[href^="/p"]'],
    ["//h2/following-sibling::div", "h2 ~ div"],
    ...[
      "//a/..",
      "//a[text()='x']",
      "//li[@a][1]",
      "(//li)[1]",
      "//li[@a or @b]",
      "//a/@href",
      "//li[position()>1]",
      "",
    ].map((path) => [path, undefined]),
  ])("%s is %s", (xpath, css) => expect(xpathToCss(xpath)).toBe(css));

  test.each([freshRssDatabase, freshRssZip])("go on as pages, with nothing doubled", async (make) => {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const post = (name) => `<li class="post"><a href="/news/${name}">The ${name} story</a><p>More about it.</p></li>`;
    const body = `<html><body><ul><li><a href="/about">About us</a></li></ul><ul>${["new", "old"].map(post).join("")}</ul>`;
    const url = site.set("/news", { headers: { "content-type": "text/html" }, body });
    const entries = [
      item("The old story", { id: "urn:sha1:0a1b", url: site.url("/news/old"), read: true, starred: true }),
    ];
    const path = "//li[@class='post']";
    const scraper = {
      scraper: true,
      row: { attributes: { xpath: { item: path } } },
      outline: `frss:xPathItem="${path}"`,
    };
    expect(await reader.transfer.importFile(make([feedAt(url, { entries, ...scraper })]))).toMatchObject({
      skipped: [],
    });
    await reader.refresh();
    expect(await reader.feeds()).toMatchObject([{ page: true, pageSelector: 'li[class="post"]', lastError: null }]);
    expect((await reader.entries()).items).toMatchObject([
      { title: "The new story", read: false },
      { title: "The old story", starred: true },
    ]);
  });
});
