import fc from "fast-check";
import { Parser } from "htmlparser2";
import { describe, expect, test } from "vitest";
import { discoverFeeds } from "../../src/formats/discover.js";
import { htmlToText, startOfText } from "../../src/formats/html-line.js";
import { htmlToReadable } from "../../src/formats/html-readable.js";
import { toSafeHtml } from "../../src/formats/safe-html.js";

const baseUrl = "https://example.org/post/";
const EXTERNAL = 'rel="noopener noreferrer" target="_blank"';
const LAZY = 'loading="lazy" referrerpolicy="no-referrer"';
const safe = (html) => toSafeHtml(html, { baseUrl, rewriteImage: (url) => `/image${new URL(url).pathname}` });

test.each([
  ["<p>one</p><p>t<b>w</b>o<br>three</p>", "one two three"],
  ["a<script>if (a<b) c</script><STYLE>p{}</STYLE><!-- <p>c -->b", "ab"],
  ['<a title="a > b" href=x>c</a>', "c"],
  [" 1 < 2 &amp;&nbsp;\n 3 &lt;b&gt;&#1; ", "1 < 2 & 3 <b>"],
  ['cut <a href="', "cut"],
  ['<div style="display: none"><div>Preview</div> line</div>a<span style="display:none">b', "ab"],
  ["a<p hidden>b</p><span style='visibility:hidden'>c</span><span class=sr-only>d</span>", "a"],
  ['<div style="max-height:0;overflow:hidden">Preview</div>a', "a"],
  ['<p title="a hidden display:none">a</p><p style="overflow:hidden">b</p><p hidden="until-found">c</p>', "a b c"],
  ['<math><mi>x</mi><annotation>\\x</annotation></math><span class="katex-html"><span>x</span></span>', "x"],
])("the text of %j is %j", (html, text) => expect(htmlToText(html)).toBe(text));

test("the start of a text is that of the whole text, however much markup or space comes first", () => {
  const pieces = [
    "tern ",
    "é",
    " \n ",
    " ".repeat(40),
    "&amp;",
    "&nbsp;",
    "<p>",
    "</p>",
    "<b>",
    "<style>a</style>",
    "< ",
  ];
  const html = fc.array(fc.constantFrom(...pieces), { maxLength: 80, size: "max" }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(html, fc.integer({ min: 1, max: 30 }), (written, least) => {
      expect(startOfText(written, least).slice(0, least + 1)).toBe(htmlToText(written).slice(0, least + 1));
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test("readable text keeps paragraphs, lists, quotes and code, and numbers its links", () => {
  const html = `<p>See <a href="https://a.example/">this</a>.&#27;</p><ol><li>one<ul><li>inner</ul><li>two</ol>
    <blockquote><p>q1<p>q2</blockquote><pre>a\n  b</pre>`;
  expect(htmlToReadable(html)).toBe(
    "See this[1].\n\n1. one\n   - inner\n2. two\n\n> q1\n>\n> q2\n\n    a\n      b\n\n[1] https://a.example/",
  );
});

describe("safe HTML", () => {
  test.each([
    ['<p class="a" style="b" onclick="c">x<script>y</script></p>', "<p>x</p>"],
    ['<a href="../a">x</a>', `<a href="https://example.org/a" ${EXTERNAL}>x</a>`],
    ['<a href=" java&#9;script:x">x</a>', "<a>x</a>"],
    ['<img src="p.gif" width="1" height="1"><b>x</b>', "<b>x</b>"],
    [
      '<img src="blank.gif" data-src="/a.png" srcset="/b,c.png 2x">',
      `<img src="/image/a.png" srcset="/image/b,c.png 2x" ${LAZY} />`,
    ],
    ['<picture><source src="/a.png" srcset="/b.png"></picture>', '<picture><source srcset="/image/b.png" /></picture>'],
    [
      '<video src="/v" poster="/p" autoplay></video>',
      '<video src="https://example.org/v" poster="/image/p" controls="" preload="none"></video>',
    ],
    [
      '<iframe src="//v.example/1">no frames</iframe>x',
      `<a href="https://v.example/1" ${EXTERNAL} data-embed="">https://v.example/1</a>x`,
    ],
    [
      '<embed src="/f" title="A &lt;b>">',
      `<a title="A &lt;b&gt;" href="https://example.org/f" ${EXTERNAL} data-embed="">A &lt;b&gt;</a>`,
    ],
    ['<a href="#n">1</a><p id="n">x</p>', '<a href="#entry-n">1</a><p id="entry-n">x</p>'],
  ])("%s becomes %s", (html, expected) => expect(safe(html)).toBe(expected));

  test("a relative URL with no base is dropped", () =>
    expect(toSafeHtml('<a href="/a">x</a><img src="b">')).toBe("<a>x</a>"));

  test("deep nesting keeps its text and stays within what a browser nests", () => {
    const html = `${"<div><b>".repeat(50_000)}deep`;
    expect(safe(html)).toContain("deep");
    expect(safe(html).match(/<div>|<b>/g).length).toBeLessThan(500);
    expect(htmlToReadable(html)).toBe("deep");
  });

  test("no soup of tags runs code or loads an image directly", () => {
    const tags = "a img svg math iframe embed video source picture script style noscript textarea title table p".split(
      " ",
    );
    const attributes = [
      'href="javascript:x"',
      "src=/a",
      "srcset='/a 1x,/b'",
      "poster=/p",
      "onerror=x",
      "style=x",
      'title="<a></a>"',
      "",
    ];
    const piece = fc.oneof(
      fc
        .tuple(fc.constantFrom(...tags), fc.constantFrom(...attributes))
        .map(([tag, attribute]) => `<${tag} ${attribute}>`),
      fc.constantFrom(...tags.map((tag) => `</${tag}>`), "<!--", "-->", '"', "<", "x"),
    );
    const checker = {
      onopentag(name, attribs) {
        expect(name).toMatch(/^(?:a|img|math|video|source|picture|table|p)$/);
        expect(Object.keys(attribs).join()).not.toMatch(/\bon|style/);
        expect(attribs.href ?? "https:").toMatch(/^https:/);
        expect(attribs.srcset ?? attribs.poster ?? (name === "img" ? attribs.src : "/image")).toMatch(/^\/image/);
      },
    };
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12, size: "max" }), (pieces) =>
        new Parser(checker).end(safe(pieces.join(""))),
      ),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) },
    );
  });
});

describe("discovery", () => {
  const found = (html) => discoverFeeds(html, { url: baseUrl });

  test("feeds come in page order, once each, with comments last", () => {
    expect(
      found(`<link rel=alternate type=application/rss+xml title="Comments Feed" href="/c"><base href="/b/">
      <LINK REL="Alternate" TYPE="application/atom+xml" title="A &amp; B" href="a"><link rel=alternate type="application/feed+json" href="j">
      <link rel=alternate type=application/atom+xml href="a"><link rel=alternate type=application/json href="/wp-json/feed">
      <link rel=alternate hreflang=de href="/de"><link rel=alternate type=application/rss+xml href="file:///f"><a href="/feed">x</a>`),
    ).toEqual([
      { url: "https://example.org/b/a", title: "A & B", type: "application/atom+xml" },
      { url: "https://example.org/b/j", type: "application/feed+json" },
      { url: "https://example.org/c", title: "Comments Feed", type: "application/rss+xml" },
    ]);
  });

  test("a page that declares no feed gives its links that look like feeds", () => {
    expect(found('<a href="/feedback">x</a><a href="/feed.xml">RSS</a>')).toEqual([
      { url: "https://example.org/feed.xml" },
    ]);
  });
});
