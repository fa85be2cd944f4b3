import fc from "fast-check";
import { DomUtils, Parser, parseDocument } from "htmlparser2";
import { describe, expect, test } from "vitest";
import { describedEnclosures } from "../../src/formats/body/enclosures.js";
import { entryBody } from "../../src/formats/body/entry-body.js";
import { leadPicture } from "../../src/formats/body/lead-picture.js";
import { isWall } from "../../src/formats/body/walls.js";
import { decodePage } from "../../src/formats/decode.js";
import { htmlToText } from "../../src/formats/html-line.js";
import { htmlToReadable } from "../../src/formats/html-readable.js";
import { parseFeed } from "../../src/formats/parse.js";
import { withoutTracking } from "../../src/formats/tracking.js";

const SITE = "https://example.org";
const baseUrl = `${SITE}/post/?utm_source=rss`;
const shown = (html, more = {}) => entryBody({ html, baseUrl, ...more }).html;
const all = (html, name) => DomUtils.getElementsByTagName(name, parseDocument(html)).map(({ attribs }) => attribs);
const pictures = (html) => all(html, "img").map(({ src }) => src.replace(SITE, ""));
const drawingIn = (html) => Buffer.from(all(html, "img")[0].src.split(",")[1], "base64").toString();

function fromItem(fields, options = {}) {
  const feed = `<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><item>${fields}</item></channel></rss>`;
  const [entry] = parseFeed(feed, { url: SITE }).entries;
  return entryBody({ ...entry, html: entry.summary ?? "", enclosures: describedEnclosures(entry) }, options);
}
const described = (html) => `<description><![CDATA[${html}]]></description>`;

describe("pictures", () => {
  test.each([
    ['<enclosure url="/a.png" type="image/png"/><media:content url="/a.png"/>', ["/a.png"]],
    ['<media:content url="/1" medium="image"/><media:content url="/2" type="image/png"/>', ["/1", "/2"]],
    ['<enclosure url="/a.jpg" type="audio/mpeg"/>', ["/a.jpg"]],
    ['<media:content url="/a.jpg?width=140"/><media:content url="/a.jpg?width=460"/>', ["/a.jpg?width=460"]],
    ['<media:content url="/p.png?id=1"/><media:content url="/p.png?id=2"/>', ["/p.png?id=1", "/p.png?id=2"]],
    ['<media:content url="/x/a.jpg"/><media:content url="/y/a.jpg"/>', ["/x/a.jpg", "/y/a.jpg"]],
    [
      '<media:group><media:content url="/s.jpg" width="9"/><media:content url="/l.jpg" width="90"/></media:group>',
      ["/l.jpg"],
    ],
    [
      `${described('<img src="/a-300x200.jpg">')}<enclosure url="/a.jpg"/><enclosure url="/b.jpg"/>`,
      ["/a-300x200.jpg", "/b.jpg"],
    ],
    [
      `${described('<img src="/fit/https%3A%2F%2Fexample.org%2Fa.jpg">')}<enclosure url="/a.jpg"/>`,
      [expect.stringContaining("/fit/")],
    ],
    ['<media:content url="https://0.gravatar.com/avatar/1" medium="image"/>', []],
    ["<media:thumbnail>/t.jpg</media:thumbnail>", ["/t.jpg"]],
    [`<image>${SITE}/t</image>`, ["/t"]],
    ["<image><url>/t.jpg</url></image>", ["/t.jpg"]],
    ["<image>none</image>", []],
    ['<media:thumbnail url="/t.jpg"/><enclosure url="/a.jpg"/>', ["/a.jpg"]],
    [`${described('<img src="/a.jpg">')}<media:thumbnail url="/t.jpg"/>`, ["/a.jpg"]],
    [
      `<title>A</title>${described('<img class="emoji" src="/e.png">')}<media:thumbnail url="/t.jpg"/>`,
      ["/t.jpg", "/e.png"],
    ],
    [described('<img src="blank.gif" data-lazy-src="/h.png"><noscript><img src="/h.png"></noscript>'), ["/h.png"]],
    [described('<noscript><img src="/h.png"></noscript><img data-src="/h-300x200.png">'), ["/h-300x200.png"]],
    [described('<img src="blank.gif" data-unknown="/h.png"> <noscript><img src="/h.png"></noscript>'), ["/h.png"]],
    [described('<img src="/a.png"><noscript><img src="/b.png"></noscript>'), ["/a.png", "/b.png"]],
    [described('<img src="data:image/gif;base64,R0" srcset="/a.png 1x, /b.png 2x">'), ["/b.png"]],
  ])("%s shows %j", (fields, expected) => expect(pictures(fromItem(fields).html)).toEqual(expected));

  test("each has its description, said once", () => {
    const picture = (name) =>
      `<media:content url="/${name}.png"><media:description>A &lt;${name}</media:description></media:content>`;
    const { html } = fromItem(`${described("<p>Look</p>")}${picture("heron")}${picture("stork")}`);
    expect(htmlToText(html)).toBe("Look A <heron A <stork");
    expect(all(html, "img").map(({ alt }) => alt)).toEqual(["A <heron", "A <stork"]);
    expect(htmlToText(fromItem(picture("heron")).html)).toBe("A <heron");
  });

  test.each(['class="wp-smiley" style="height: 1em" width="72"', 'style="height:1.2em;width:1em"', 'class="emoji"'])(
    "an emoji with %s is one line high",
    (attributes) =>
      expect(all(shown(`<img src="/e.png" alt="🐦" ${attributes}>`), "img")).toMatchObject([
        { height: "20", "data-emoji": "" },
      ]),
  );

  test.each([
    ['<img src="/c.png" title="The second <joke>">', "The second <joke>"],
    ['<a href="/c"><img src="/c.png" title="Oops." alt="Oops."></a>', "Oops."],
    ['<img src="/c.png" title="IMG_1234"><img src="/grey-heron.png" title="Grey heron">', ""],
    ['<figure><img src="/c.png" title="At dusk"><figcaption>At dusk</figcaption></figure>', "At dusk"],
  ])("the title in %s reads %j", (html, text) => expect(htmlToText(shown(html))).toBe(text));

  test("a drawing becomes a picture, and a button's icon nothing", () => {
    const html = shown(`<svg viewBox="0 0 300 100"><title>Counts</title><linearGradient id="g"/><rect fill="url(#g)"/>
      <text>A &amp; B</text></svg><button><svg viewBox="0 0 24 24"><path d="M0 0"/></svg></button>`);
    expect(all(html, "img")).toMatchObject([{ alt: "Counts", width: "300" }]);
    expect(drawingIn(html)).toMatch(/^<svg viewBox="0 0 300 100" xmlns=.*<linearGradient.*url\(#g\).*A &amp; B/s);
  });

  test.each([
    [{ html: '<img src="a.png">', image: `${SITE}/t.png` }, "/t.png"],
    [{ html: '<img src="a.png">', enclosures: [{ url: `${SITE}/a.mp3` }, { url: `${SITE}/b.png` }] }, "/b.png"],
    [{ html: "<IMG SRC=data:image/gif;base64,R0 data-src='a.png?b&amp;c'>" }, "/post/a.png?b&c"],
    [
      {
        html: '<img src="/p" width=1><img class="emoji" src="/e"><img src="/avatar/1"><img srcset="/a.png, /b.png 2x">',
      },
      "/a.png",
    ],
    [{ html: '<video poster="/v.jpg">' }, "/v.jpg"],
    [{ html: '<img src="data:image/png;base64,AA"><img src="javascript:x">' }, null],
  ])("a list shows for %j %s", (entry, path) => expect(leadPicture({ baseUrl, ...entry })).toBe(path && SITE + path));
});

test("audio, video and files are attachments, and end the HTML on request", () => {
  const fields = `${described('<video src="/in.mp4?_=1"></video>')}<enclosure url="/e.mp3"/><enclosure url="/in.mp4"/>
    <enclosure url="/v" type="video/mp4"/><media:content url="the%20%3Cb%3E.pdf"/><enclosure url="file:///a.mp3"/>`;
  const { html, attachments } = fromItem(fields, { attachments: true });
  expect(attachments.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "audio e.mp3",
    "video v",
    "file the <b>.pdf",
  ]);
  expect(all(html, "audio")).toEqual([{ src: `${SITE}/e.mp3`, controls: "", preload: "none" }]);
  expect(htmlToText(html)).toBe("e.mp3 v the <b>.pdf");
  expect(all(fromItem(fields).html, "a")).toEqual([]);
});

describe("text", () => {
  const NOTES = "In this episode:\n\n00:00 Welcome\n04:10 Ringing waders";
  const SIGN_OFF = "All of the recordings that we played in this episode are on our site\nwww.example.org";
  const WRAPPED = "The godwit flies from Alaska to New Zealand, over the open sea and\nwithout a stop.";
  const MATH = "<math><semantics><mi>x</mi><annotation>\\x</annotation></semantics></math>";
  test.each([
    [NOTES, NOTES],
    [NOTES.replace("Welcome", "<b>Welcome</b>").replaceAll("\n", "\r\n"), NOTES],
    [`<p style="white-space:pre-wrap">${NOTES}</p>`, NOTES],
    [`<div style="white-space: pre-line"><i>${NOTES}</i></div>`, NOTES],
    ["<p>one\ntwo</p>", "one two"],
    [SIGN_OFF, `${SIGN_OFF}[1]\n\n[1] https://www.example.org/`],
    [WRAPPED, WRAPPED.replace("\n", " ")],
    [`<span><span class="katex-mathml">${MATH}</span><span aria-hidden="true"><span>x</span></span></span>`, "x"],
    [
      `<span style="display: none;">${MATH}</span><img src="data:image/png;base64,AA" aria-hidden="true" alt="x">`,
      "[image: x]",
    ],
    [`<span>${MATH}</span><img src="/x" class="mwe-math-fallback-image-inline">`, "x"],
    ['<span aria-hidden="true">→</span> next', "→ next"],
    ['<div style="display:none">Preview <b>line</b></div>a<p hidden>b</p><span class="sr-only">c</span>', "a"],
    ['<div style="max-height:0;overflow:hidden">Preview</div>a', "a"],
    ["<table><tr><td><pre>1\n2</pre></td><td><pre>a &lt; b\n  c</pre></td></tr></table>", "    a < b\n      c"],
    ["<pre><code><table><tbody><tr><td><pre>1\n2\n</pre><td><pre>a\nb\n</pre></table></code></pre>", "    a\n    b"],
    [
      '<table><tr><td class="line-num"><td class="code">a<tr><td class="line-num"><td class="code">b</table>',
      "    a\n    b",
    ],
    ["<table><tr><td>404<td><pre>a</pre></table>", "404\n\n    a"],
    ["<table><tr><td>1<td>Ann<tr><td>2<td>Bo</table>", "1 Ann\n2 Bo"],
    ['<img src="data:image/png;base64,AA" alt="A joke" title="A joke">', "[image: A joke]"],
    ["<h1>Waders</h1><p>a</p>", "a"],
  ])("%j reads %j", (html, text) => expect(htmlToReadable(shown(html, { title: "Waders" }))).toBe(text));

  test.each([
    ["Shop: https://shop.example/a", ["https://shop.example/a"]],
    [
      "<p>(https://a.example/b_(c)?d&amp;e), www.b.example.</p>",
      ["https://a.example/b_(c)?d&e", "https://www.b.example/"],
    ],
    ['<a href="/a?utm_medium=b">see https://b.example/</a><code>https://c.example/</code>', [`${SITE}/a`]],
    ["Cut at https://a.example/lo…", []],
    ['<a href="/post/#fn-1">1</a><a href="/other/#fn-1">2</a><p id="fn-1">', ["#entry-fn-1", `${SITE}/other/#fn-1`]],
    [
      '<a href="http://example.org/post#n%C3%A9">1</a><a href="#gone">2</a><p id="né">',
      ["#entry-né", `${SITE}/post/#gone`],
    ],
  ])("%s links to %j", (html, links) => expect(all(shown(html), "a").map(({ href }) => href)).toEqual(links));

  test.each([
    ['<span style="text-decoration: underline; color: red">a</span>', "<span><u>a</u></span>"],
    [
      '<p style="font-weight:700;text-decoration:line-through;text-align:center">a</p>',
      '<p align="center"><b><s>a</s></b></p>',
    ],
    ['<b style="font-weight:normal">a<span style="vertical-align:super">2</span></b>', "a<span><sup>2</sup></span>"],
    [
      "<p>Android نظام تشغيل</p><p>In English</p>",
      '<div dir="rtl"><p dir="rtl">Android نظام تشغيل</p><p dir="ltr">In English</p></div>',
    ],
    ["<p>שלום is how they greet you</p>", '<p dir="ltr">שלום is how they greet you</p>'],
    ['<div dir="rtl"><p>Android 15 نظام</p></div>', '<div dir="rtl"><p>Android 15 نظام</p></div>'],
  ])("%s becomes %s", (html, expected) => expect(shown(html)).toBe(expected));

  test("a title in Arabic settles the direction of a text that is mostly names", () =>
    expect(shown("Android Studio Koala متاح", { title: "تحديث جديد" })).toMatch(/^<div dir="rtl">/));
});

test.each([
  ["?utm_source=rss&p=a%20b+c&fbclid=1#top", "?p=a%20b+c#top"],
  ["?UTM_Source=a&amp;utm_medium=b#xtor=RSS-1", ""],
  ["?ref=rss", ""],
  ["?ref=main&source=a&q=utm_source", "?ref=main&source=a&q=utm_source"],
  ["?utm_source=a&Signature=b", "?utm_source=a&Signature=b"],
  ["#/page?id=1", "#/page?id=1"],
])("a link with %s keeps %j", (given, kept) => expect(withoutTracking(`${SITE}/${given}`)).toBe(`${SITE}/${kept}`));

describe("hostile input", () => {
  test("no soup of drawings and styles runs code, or loads anything but pictures", () => {
    const tags = "svg rect text use image style script foreignObject a set noscript math p img table td iframe".split(
      " ",
    );
    const attributes = [
      'href="javascript:x" xlink:href="https://evil.example/"',
      'onload="x" width="99"',
      'style="background:url(//evil.example);font-weight:bold;white-space:pre"',
      'fill="u\\72l(//evil.example)" a:b="c"',
      `src="/a" title="&quot;><script>x</script>"`,
      'src="data:image/svg+xml,<svg onload=x><rect/><script>x</script></svg>"',
      "",
    ];
    const piece = fc.oneof(
      fc.tuple(fc.constantFrom(...tags), fc.constantFrom(...attributes)).map(([tag, more]) => `<${tag} ${more}>`),
      fc.constantFrom(
        "<svg><rect/>",
        "<style>@import '//evil.example';a{b:url(//evil.example)}</style>",
        "&lt;script>",
        "\n",
      ),
      fc.constantFrom(...tags.map((tag) => `</${tag}>`)),
    );
    let drawings = 0;
    const inDrawing = {
      onopentag(name, attribs) {
        expect(name).toMatch(/^(?:svg|rect|text|use|image|style)$/);
        expect(JSON.stringify(attribs)).not.toMatch(/"on|href|url\(\/|\\\\|"a:b/);
      },
    };
    const inPage = {
      onopentag(name, attribs) {
        expect(name).toMatch(/^(?:a|b|br|small|img|math|p|table|td|pre|code)$/);
        expect(Object.keys(attribs).join()).not.toMatch(/\bon|style/);
        expect(attribs.href ?? "https:").toMatch(/^https:/);
        if (!attribs.src || attribs.src === "/proxy") return;
        expect(attribs.src).toMatch(/^data:image\/svg\+xml;base64,/);
        const xml = Buffer.from(attribs.src.split(",")[1], "base64").toString();
        expect(xml).not.toMatch(/<style>[^<]*(?:@import|url\()/);
        new Parser(inDrawing, { xmlMode: true }).end(xml);
        drawings++;
      },
    };
    const check = (pieces) =>
      new Parser(inPage).end(entryBody({ html: pieces.join(""), baseUrl }, { rewriteImage: () => "/proxy" }).html);
    fc.assert(fc.property(fc.array(piece, { maxLength: 12, size: "max" }), check), {
      seed: 1,
      numRuns: Number(process.env.FUZZ_RUNS ?? 400),
    });
    expect(drawings).toBeGreaterThan(50);
  });

  test.each(["<svg><g>", "<svg><title><b>", "<table><tr><td><b>", '<p hidden></p><b style="font-style:italic">'])(
    "%s, nested deeply, does not exhaust the stack",
    (start) => expect(shown(`a${start}${start.match(/<[^<]+$/)[0].repeat(1990)}`)).toMatch(/^a/),
  );

  const LONG = `${SITE}/${"a".repeat(2000)}/`;
  test("a long base does not multiply an entry", () => {
    const html = '<a href="a">a link</a><img src="b" alt="a picture">'.repeat(1000);
    expect(entryBody({ html, baseUrl: LONG }).html.length).toBeLessThan(6 * html.length);
  });

  test.each([
    `<rss xml:base="${LONG}"><channel>${'<item><enclosure url="a"/></item>'.repeat(2000)}</channel></rss>`,
    `<rss><channel><link>${LONG}</link>${"<item><title>a</title></item>".repeat(2000)}</channel></rss>`,
    JSON.stringify({ feed_url: LONG, items: Array(2000).fill({ id: "an id", url: "a/post", image: "b.png" }) }),
  ])("a long base does not multiply a feed (%#)", (text) => {
    const { entries, warnings } = parseFeed(text);
    expect(entries).toHaveLength(2000);
    expect(JSON.stringify(entries).length).toBeLessThan(10 * text.length);
    expect(warnings).toMatchObject([{ code: "long-base" }]);
  });

  test("entries share their feed's authors", () => {
    const { entries } = parseFeed(
      "<feed><author><name>Ann</name></author><entry><id>1</id></entry><entry><id>2</id></entry></feed>",
    );
    expect(entries[0].authors).toEqual([{ name: "Ann" }]);
    expect(entries[1].authors).toBe(entries[0].authors);
  });
});

describe("encodings", () => {
  const bytes = (text) => Buffer.from(text, "latin1");
  const DECLARATION = '<?xml version="1.0" encoding="windows-1251"?>';
  test("a declaration counts after a server's warning, but not inside the feed", () => {
    const warning = `<br />\n<b>Warning</b>: ${"#0 {main} in /var/www/rss.php ".repeat(90)}<br />\n`;
    expect(
      parseFeed(bytes(`${warning}${DECLARATION}<rss><channel><title>\xc4\xe0</title></channel></rss>`)).title,
    ).toBe("Да");
    expect(
      parseFeed(Buffer.from(`<rss><channel><title>Да</title><docs><![CDATA[${DECLARATION}]]></docs></channel></rss>`))
        .title,
    ).toBe("Да");
    const json = JSON.stringify({
      description: DECLARATION.replaceAll('"', "'"),
      title: "Да",
      feed_url: SITE,
      items: [],
    });
    expect(parseFeed(Buffer.from(json)).title).toBe("Да");
  });

  test("a page's charset counts after a long script, and not inside it", () => {
    const script = `<script>w("<meta charset=koi8-r>");${"if (a<b) c='d';".repeat(300)}</script>`;
    expect(decodePage(bytes(`${script}<meta charset="windows-1251">\xc4\xe0`))).toMatch(/Да$/);
  });

  test("a JSON Feed's titles lose HTML's escaping", () => {
    const items = [{ id: "1", title: "Satechi&#039;s <b> & R&D" }];
    expect(parseFeed(JSON.stringify({ feed_url: SITE, items })).entries[0].title).toBe("Satechi's <b> & R&D");
  });
});

describe("walls", () => {
  const TEASER = "Godwits return early to the estuary this spring.";
  const STORY = "<p>Counters on the mudflats saw the first flocks come down at dawn, thin after eleven days aloft.</p>";
  const COOKIES = "<p>Cookies help us to personalise what you see. Our partners may store them on your device.</p>";
  test.each([
    [true, "<p>Subscribe to continue reading. Get all of our award-winning work, wherever you are.</p>"],
    [true, `<p>${TEASER}</p>${STORY}<p>This post is for paid subscribers</p>`],
    [true, COOKIES.repeat(30)],
    [true, "<p>Dieser Artikel ist nur für Abonnenten. Jetzt vier Wochen kostenlos testen und alles lesen.</p>"],
    [true, "<p>Tämä artikkeli on vain tilaajille. Kirjaudu sisään tai tilaa lehti jatkaaksesi.</p>"],
    [false, STORY.repeat(4)],
    [false, `<p>${TEASER}</p>${STORY}`],
    [false, `${STORY.repeat(10)}<p>Already a subscriber? Sign in.</p>`],
  ])("%s for page %#", (expected, html) => expect(isWall(html, TEASER, false)).toBe(expected));

  test("an article about cookies is none", () =>
    expect(isWall(COOKIES.repeat(30), "Cookies help to personalise.", false)).toBe(false));
});
