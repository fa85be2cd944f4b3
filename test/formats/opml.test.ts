import fc from "fast-check";
import { expect, test } from "vitest";
import { parseOpml, writeOpml } from "../../src/formats/opml.js";

const opml = (body) => `<opml version="2.0"><head><title>Miné</title></head><body>${body}</body></opml>`;

test("nested folders are joined, and Miniflux's disabled feeds are paused", () => {
  expect(
    parseOpml(
      opml(`<outline text="A"><outline title="B"><outline text="One" xmlUrl="https://a.example/1" htmlUrl="https://a.example/"></outline>
      </outline><outline xmlurl="feed://a.example/2" miniflux:disabled="true"/></outline><!-- <outline xmlUrl="https://no.example"/> -->`),
    ),
  ).toStrictEqual({
    title: "Miné",
    outlines: [
      { url: "https://a.example/1", title: "One", siteUrl: "https://a.example/", folder: "A/B" },
      { url: "http://a.example/2", folder: "A", paused: true },
    ],
    skipped: [],
    warnings: [],
  });
});

test("one bad line never stops the others", () => {
  const { outlines, skipped } = parseOpml(
    opml(`<outline text="F"><outline text="R&D" xmlUrl="https://a.example/?a&copy=1">
    <outline text="The "best" blog" xmlUrl="https://a.example/2"/><outline text="Lost xmlUrl="https://a.example/3"/>
    <outline text="Scraper" type="HTML+XPath" xmlUrl="https://a.example/s"/><outline text="File" xmlUrl="file:///f"/>
    <outline text="None" type="rss"/><outline text="a <b> c" xmlUrl="https://a.example/4">
    </outline>
    <outline text="Top" xmlUrl="https://a.example/5"/>`),
  );
  expect(outlines.map(({ title, url, folder }) => [title, url, folder])).toEqual([
    ["R&D", "https://a.example/?a&copy=1", "F"],
    ['The "best" blog', "https://a.example/2", "F"],
    ["Lost", "https://a.example/3", "F"],
    ["a <b> c", "https://a.example/4", "F"],
    ["Top", "https://a.example/5", undefined],
  ]);
  expect(skipped.map(({ title }) => title)).toEqual(["Scraper", "File", "None"]);
});

test("a cut-off file says so", () => {
  const { outlines, warnings } = parseOpml(
    '<opml><body><outline xmlUrl="https://a.example/1"/><outline xmlUrl="https://a.ex',
  );
  expect(outlines).toEqual([{ url: "https://a.example/1" }]);
  expect(warnings).toEqual([expect.stringContaining("cut off")]);
});

test("a file that is not in its encoding says so, and gives no garbled address", () => {
  const lines = '<outline text="Müller" xmlUrl="https://a.example/1"/><outline xmlUrl="https://a.example/café"/>';
  expect(parseOpml(Buffer.from(`<opml><body>${lines}</body></opml>`, "latin1"))).toMatchObject({
    outlines: [{ url: "https://a.example/1" }],
    skipped: [{ reason: expect.stringContaining("encoding") }],
    warnings: [expect.stringContaining("UTF-8")],
  });
});

test("UTF-16 and a declared encoding read as UTF-8 does", () => {
  const declared = `<?xml version="1.0" encoding="windows-1252"?>${opml("")}`;
  for (const bytes of [Buffer.from(`\ufeff${opml("")}`, "utf16le"), Buffer.from(declared, "latin1")]) {
    expect(parseOpml(bytes).title).toBe("Miné");
  }
});

test.each([
  ["<rss><channel/></rss>", "a feed"],
  ["<!DOCTYPE html><p>x", "a web page"],
  ['{"items":[]}', "JSON"],
  ["", "empty"],
])("%j is refused as %s", (text, what) => {
  expect(() => parseOpml(text)).toThrow(
    expect.objectContaining({ code: "not-opml", message: expect.stringContaining(what) }),
  );
});

test("what is written reads back, whatever the names", () => {
  const name = fc
    .string({ unit: fc.constantFrom(..."a/<>&\"'é😀 \n\t;#=", "&amp;"), minLength: 1 })
    .filter((text) => text === text.trim());
  const outline = fc.record(
    { url: fc.webUrl({ withQueryParameters: true }), title: name, folder: name, paused: fc.constant(true) },
    { requiredKeys: ["url"] },
  );
  fc.assert(
    fc.property(fc.array(outline), (outlines) => {
      const back = parseOpml(writeOpml(outlines));
      expect(back.outlines).toHaveLength(outlines.length);
      expect(back.outlines).toEqual(expect.arrayContaining(outlines.map((one) => ({ ...one }))));
    }),
    { seed: 1 },
  );
});

test("no-break spaces between attributes lose no feed", () => {
  const text = '<opml version="2.0"><body><outline text="A" xmlUrl="https://example.org/a" /></body></opml>';
  expect(parseOpml(text.replaceAll(" ", "\u00a0")).outlines).toEqual([{ title: "A", url: "https://example.org/a" }]);
});

test("a category outside any folder is the folder", () => {
  const line = (category) => `<outline xmlUrl="https://example.org/" category="${category}"/>`;
  const body = `${["Science", "/Science/Space,/News", "/"].map(line).join("")}<outline text="Own">${line("Science")}</outline>`;
  const { outlines } = parseOpml(`<opml><body>${body}</body></opml>`);
  expect(outlines.map(({ folder }) => folder)).toEqual(["Science", "Science/Space", undefined, "Own"]);
});

test.each([
  'By the makers of <a href="https://tool.example">Tool</a>.',
  '<p class="a">See <img src="a.png" alt="" /> and <a href="/b" target=_blank>b</a></p>',
  "Plain <b>bold</b>",
])("raw HTML in a value spares the line: %s", (html) => {
  const [described, address] = [`description="${html}"`, 'xmlUrl="https://example.org/feed"'];
  const lines = [`${described} ${address}`, `${address} ${described}`].map((rest) => `<outline text="Blog" ${rest}/>`);
  const { outlines, skipped } = parseOpml(
    `<opml><body><outline text="Tech">${lines.join("\n")}</outline></body></opml>`,
  );
  const outline = { url: "https://example.org/feed", title: "Blog", folder: "Tech" };
  expect([outlines, skipped]).toEqual([[outline, outline], []]);
});

test("a long list keeps every feed whose host has an accent", () => {
  const line = '<outline xmlUrl="https://bücher.example/?a=1&amp;b=2"/>';
  const { outlines, skipped } = parseOpml(opml(line.repeat(50_000)));
  expect([outlines.length, skipped.length]).toEqual([50_000, 0]);
});
