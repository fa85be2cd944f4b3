import { describe, expect, test } from "vitest";
import { FeedError } from "../../src/formats/errors.js";
import { parseFeed } from "../../src/formats/parse.js";

const url = "https://example.org/blog/feed.xml";
const rss = (channel, attributes = "") => `<rss version="2.0"${attributes}><channel>${channel}</channel></rss>`;
const atom = (body) => `<feed xmlns="http://www.w3.org/2005/Atom">${body}</feed>`;
const item = (body, attributes = "") => parseFeed(rss(`<item>${body}</item>`, attributes), { url }).entries[0];
const entry = (body) => parseFeed(atom(`<entry>${body}</entry>`), { url }).entries[0];
const json = (fields) => JSON.stringify({ version: "https://jsonfeed.org/version/1.1", ...fields });
const codes = (feed) => feed.warnings.map(({ code }) => code);

function refusal(input, options = { url }) {
  try {
    return parseFeed(input, options);
  } catch (error) {
    expect(error).toBeInstanceOf(FeedError);
    return error;
  }
}

describe("RSS", () => {
  test("every element of a channel is read, and what is absent is left out", () => {
    const feed = parseFeed(
      rss(`<title>Tides</title><link>/</link><description>High &amp; low</description><language>en</language>
      <copyright>CC0</copyright><managingEditor>ann@example.org (Ann)</managingEditor><webMaster>bo@example.org</webMaster>
      <pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate><lastBuildDate>Wed, 06 Mar 2024 10:00:00 GMT</lastBuildDate>
      <category domain="d">Sea</category><generator>Pen</generator><docs>https://example.org/docs</docs><ttl>60</ttl>
      <cloud domain="c.example" port="80" path="/p" registerProcedure="r" protocol="http-post"/><rating>PICS</rating>
      <image><url>logo.png</url><title>Logo</title><link>/a</link><width>88</width><height>31</height></image>
      <textinput><title>Find</title><description>Posts</description><name>q</name><link>/find</link></textinput>
      <skipHours><hour>24</hour><hour>3</hour><hour>99</hour></skipHours><skipDays><day>monday</day></skipDays>`),
      { url },
    );
    expect(feed).toStrictEqual({
      format: "rss",
      version: "2.0",
      title: "Tides",
      siteUrl: "https://example.org/",
      description: "High & low",
      language: "en",
      copyright: "CC0",
      managingEditor: "ann@example.org (Ann)",
      webMaster: "bo@example.org",
      published: new Date("2024-03-05T10:00Z"),
      updated: new Date("2024-03-06T10:00Z"),
      categories: [{ term: "Sea", scheme: "d" }],
      generator: "Pen",
      docs: "https://example.org/docs",
      ttl: 60,
      cloud: { domain: "c.example", port: 80, path: "/p", registerProcedure: "r", protocol: "http-post" },
      rating: "PICS",
      image: {
        url: "https://example.org/blog/logo.png",
        title: "Logo",
        link: "https://example.org/a",
        width: 88,
        height: 31,
      },
      textInput: { title: "Find", description: "Posts", name: "q", link: "https://example.org/find" },
      skipHours: [0, 3],
      skipDays: ["Monday"],
      authors: [{ name: "Ann", email: "ann@example.org" }],
      contributors: [],
      hubs: [],
      warnings: [],
      entries: [],
    });
  });

  test("every element of an item is read", () => {
    expect(
      item(`<title>A</title><link>a</link><guid isPermaLink="false"> 1 </guid><description>&lt;b&gt;B&lt;/b&gt;</description>
      <author>Ann &lt;ann@example.org&gt;</author><comments>a#c</comments><source url="/s.xml">S</source>
      <enclosure url="a.mp3" type="audio/mpeg" length="1,024"/><pubDate>05 Mar 2024</pubDate><category>C</category>`),
    ).toStrictEqual({
      id: "1",
      title: "A",
      url: "https://example.org/blog/a",
      baseUrl: "https://example.org/blog/a",
      summary: "<b>B</b>",
      authors: [{ name: "Ann", email: "ann@example.org" }],
      contributors: [],
      commentsUrl: "https://example.org/blog/a#c",
      source: { title: "S", url: "https://example.org/s.xml" },
      published: new Date("2024-03-05"),
      categories: [{ term: "C" }],
      enclosures: [{ url: "https://example.org/blog/a.mp3", type: "audio/mpeg", length: 1024 }],
    });
  });

  test.each([
    ["http://purl.org/rss/1.0/", "1.0"],
    ["http://my.netscape.com/rdf/simple/0.9/", "0.90"],
  ])("items and image stand beside the channel in %s", (namespace, version) => {
    const feed = parseFeed(`<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="${namespace}">
      <channel r:about="urn:c"><title>T</title><image r:resource="http://e.org/i"/></channel>
      <image><url>http://e.org/i</url><title>I</title></image><item r:about="urn:1"><title>A</title></item></r:RDF>`);
    expect(feed).toMatchObject({ version, id: "urn:c", title: "T", image: { title: "I" }, entries: [{ id: "urn:1" }] });
  });

  test.each([
    ["<guid>https://example.org/1</guid>", "https://example.org/1"],
    ['<guid isPermaLink="false">https://example.org/1</guid>', undefined],
    ["<guid>1234</guid>", undefined],
    ["<link>www.example.com/a</link>", "https://www.example.com/a"],
    ['<link><a href="/a">post</a></link>', "https://example.org/a"],
    ["<link>java\nscript:alert(1)</link>", undefined],
  ])("the URL of an item with %j is %s", (body, expected) => expect(item(body).url).toBe(expected));

  test("the password in a feed's address does not spread to its links", () => {
    const feed = parseFeed(rss("<item><link>/a</link></item><item><title>B</title></item>"), {
      url: "https://ann:secret@example.org/f",
    });
    expect(JSON.stringify(feed)).not.toContain("secret");
  });
});

describe("Atom", () => {
  test.each([
    ["<content>a &lt;b&gt;</content>", "a &lt;b&gt;"],
    ['<content type="html">&lt;b&gt;a &amp;amp; b&lt;/b&gt;</content>', "<b>a &amp; b</b>"],
    [
      '<content type="xhtml"><h:div xmlns:h="http://www.w3.org/1999/xhtml"><h:i/>a &lt; b<h:br/></h:div></content>',
      "<i></i>a &lt; b<br>",
    ],
    ['<content type="xhtml"><div>a</div><div>b</div></content>', "<div>a</div><div>b</div>"],
    ['<content type="text/html" mode="base64">PGI+YTwvYj4=</content>', "<b>a</b>"],
    [
      '<content type="multipart/alternative"><content>a</content><content type="text/html" mode="escaped">&lt;p>b</content></content>',
      "<p>b",
    ],
  ])("%s is the HTML %s", (body, html) => expect(entry(body).content).toBe(html));

  test("an entry with no author has its source's, else its feed's", () => {
    const by = (name) => `<author><name>${name}</name></author>`;
    const feed = parseFeed(
      atom(`<entry>${by("A")}</entry><entry><source>${by("B")}</source></entry><entry><id>3</id></entry>${by("C")}`),
    );
    expect(feed.entries.map(({ authors }) => authors)).toEqual([[{ name: "A" }], [{ name: "B" }], [{ name: "C" }]]);
  });

  test("the content's own xml:base wins", () => {
    const body = '<entry xml:base="/a/"><link href="1"/><content xml:base="img/">x</content></entry>';
    expect(parseFeed(atom(body), { url }).entries[0]).toMatchObject({
      url: "https://example.org/a/1",
      baseUrl: "https://example.org/a/img/",
    });
  });

  test("0.3's names are read", () => {
    const feed = parseFeed(`<feed version="0.3" xmlns="http://purl.org/atom/ns#"><tagline>T</tagline>
      <entry><issued>2004-01-02T03:04:05</issued><modified>2004-02-03T00:00:00Z</modified></entry></feed>`);
    expect(feed).toMatchObject({
      version: "0.3",
      description: "T",
      entries: [{ published: new Date("2004-01-02T03:04:05Z"), updated: new Date("2004-02-03") }],
    });
  });
});

describe("extensions", () => {
  test.each([
    [' xmlns:x="http://purl.org/dc/elements/1.1/"', "x", "Ann"],
    [' xmlns:x="HTTPS://purl.org/dc/\n  elements/1.1"', "x", "Ann"],
    ["", "dc", "Ann"],
    [' xmlns:dc="urn:other"', "dc", undefined],
  ])("a namespace goes by its URI: %j", (declaration, prefix, name) => {
    expect(item(`<${prefix}:creator>Ann</${prefix}:creator>`, declaration).authors[0]?.name).toBe(name);
  });

  test("the marks of a feed's life cycle are read", () => {
    const feed = parseFeed(
      rss(`<podcast:guid>g</podcast:guid><atom:id>i</atom:id><atom:link rel="hub" href="/hub"/><atom:link rel="self" href="/s"/>
      <atom:link rel="prev-archive" href="/old"/><fh:complete/><itunes:new-feed-url>/new</itunes:new-feed-url>
      <sy:updatePeriod>hourly</sy:updatePeriod><sy:updateFrequency>2</sy:updateFrequency>`),
      { url },
    );
    expect(feed).toMatchObject({
      id: "i",
      hubs: ["https://example.org/hub"],
      selfUrl: "https://example.org/s",
      newUrl: "https://example.org/new",
      paging: { prevArchive: "https://example.org/old", complete: true },
      syndication: { updatePeriod: "hourly", updateFrequency: 2 },
    });
    expect(feed.ended).toBeUndefined();
  });

  test.each([
    ["<itunes:complete>Yes</itunes:complete>", "itunes:complete"],
    ["<itunes:complete>No</itunes:complete>", undefined],
    ['<podcast:updateFrequency complete="true"/>', "podcast:updateFrequency"],
    ["<newLocation/>", "newLocation"],
    ["<newLocation>http://cut.example/", undefined],
  ])("%s ends a feed as %s", (body, ended) => expect(parseFeed(rss(body)).ended).toBe(ended));

  test("an episode's tags are typed", () => {
    expect(
      item(`<itunes:duration>1:02:03</itunes:duration><itunes:explicit>clean</itunes:explicit><itunes:summary>a &lt; b</itunes:summary>
      <podcast:transcript url="/t.vtt" type="text/vtt"/><podcast:soundbite startTime="1.5" duration="9">Hi</podcast:soundbite>`),
    ).toMatchObject({
      summary: "a &lt; b",
      itunes: { duration: 3723, explicit: false },
      podcast: {
        transcripts: [{ url: "https://example.org/t.vtt" }],
        soundbites: [{ start: 1.5, duration: 9, title: "Hi" }],
      },
    });
  });

  test("Media RSS gives the summary, picture and enclosures, each once and without YouTube's player", () => {
    expect(
      item(`<enclosure url="/a.mp4"/><media:group><media:content url="/a.mp4" type="video/mp4"/><media:thumbnail url="/t.jpg"/>
      <media:content url="/v" type="application/x-shockwave-flash"/><media:description>one\ntwo</media:description></media:group>`),
    ).toMatchObject({
      summary: "one<br>\ntwo",
      image: "https://example.org/t.jpg",
      enclosures: [{ url: "https://example.org/a.mp4", type: "video/mp4" }],
    });
  });

  test("unknown elements are given on request", () => {
    const text = rss('<item><title>A</title><g:at xmlns:g="urn:g"><g:lat Unit="deg">5</g:lat></g:at></item>');
    expect(parseFeed(text).entries[0].unknownElements).toBeUndefined();
    expect(parseFeed(text, { unknownElements: true }).entries[0].unknownElements).toMatchObject([
      { name: "g:at", namespace: "urn:g", children: [{ name: "g:lat", attributes: { Unit: "deg" }, text: "5" }] },
    ]);
  });
});

describe("repairs", () => {
  test.each([
    [
      "<title>R&D</title><link>/?a&copy=2</link>",
      { title: "R&D", url: "https://example.org/?a&copy=2" },
      "bare-ampersand",
    ],
    ["<title>Caf&eacute; &#146; &#55357;&#56832;</title>", { title: "Café ’ 😀" }, "undeclared-entity"],
    ["<title>a\0b&#27;c</title>", { title: "abc" }, "control-character"],
    ["<title>1 < 2, Vec<T></title>", { title: "1 < 2, Vec<T>" }, "bare-less-than"],
    [
      "<description><p>a<br>b<link rel=x></description><guid>g</guid>",
      { summary: "<p>a<br>b<link rel=x>", id: "g" },
      "unescaped-html",
    ],
    ["<description>end with </item> here</description><guid>g</guid>", { id: "g" }, "unescaped-html"],
    ["<title>A<guid>g</guid>", { title: "A", id: "g" }, "unclosed-element"],
    ["<title>A</titel><guid>g</guid>", { title: "A", id: "g" }, "unclosed-element"],
    ["<title>The <title> tag</title><guid>g</guid>", { title: "The <title> tag", id: "g" }, "unclosed-element"],
    ["<description><![CDATA[<p>a</description><guid>g</guid>", { summary: "<p>a", id: "g" }, "unclosed-section"],
    [
      '<enclosure url="/a type="audio/mpeg"/>',
      { enclosures: [{ url: "https://example.org/a", type: "audio/mpeg" }] },
      "bad-attribute",
    ],
    ["<enclosure url=/a length=3/>", { enclosures: [{ url: "https://example.org/a", length: 3 }] }, "bad-attribute"],
    ["<title>A</title></p>", { title: "A" }, "stray-end-tag"],
    ["<title>A</title><pubDate>soon</pubDate>", { title: "A" }, "bad-date"],
  ])("%j is repaired, and the next item is unharmed", (body, expected, code) => {
    const feed = parseFeed(rss(`<item>${body}</item><item><description><![CDATA[next]]></description></item>`), {
      url,
    });
    expect(feed.entries).toMatchObject([expected, { summary: "next" }]);
    expect(codes(feed)).toContain(code);
  });

  test("an item that lacks its end tag ends at the next", () => {
    expect(parseFeed(rss("<item><guid>1</guid><item><guid>2</guid>")).entries).toMatchObject([
      { id: "1" },
      { id: "2" },
    ]);
  });

  test("junk around the root is ignored, and each warning has its place", () => {
    const feed = parseFeed(`<b>Warning</b>: oops\n${rss("\n<title>A & B</title>")}\n<script>x</script>`);
    expect(feed.title).toBe("A & B");
    expect(feed.warnings).toMatchObject([
      { code: "junk-before-root", line: 1, column: 1 },
      { code: "bare-ampersand", line: 3, column: 10 },
      { code: "junk-after-root", line: 3 },
    ]);
  });

  test("a DTD's entities are never expanded", () => {
    const feed = parseFeed(`<!DOCTYPE rss [<!ENTITY own "<feed>"> ] >${rss("<title>&own;</title>")}`);
    expect(feed.title).toBe("&own;");
  });

  test("a feed that lacks only the end of its root is not called cut off", () => {
    for (const text of [
      rss("<item><guid>1</guid></item>").slice(0, -6),
      atom("<entry><id>1</id></entry>").slice(0, -7),
      json({ items: [{ id: 1 }] }).slice(0, -1),
    ]) {
      expect(parseFeed(text)).toMatchObject({ entries: [{ id: "1" }], warnings: [{ code: "unclosed-root" }] });
    }
  });
});

test("no-break spaces between attributes are read as spaces, with a warning", () => {
  const feed = parseFeed(atom('<entry><link\u00a0rel="alternate"\u00a0href="https://example.org/a"/></entry>'));
  expect([feed.entries[0].url, codes(feed)]).toEqual(["https://example.org/a", ["bad-attribute"]]);
});

describe("encodings", () => {
  const text = (label) => `<?xml version="1.0" encoding="${label}"?>\n${rss("<title>Crème\nbrûlée</title>")}`;
  test.each([
    ["a BOM", Buffer.from(`\ufeff${text("utf-8")}`)],
    ["CRLF", Buffer.from(text("utf-8").replaceAll("\n", "\r\n"))],
    ["UTF-16LE", Buffer.from(`\ufeff${text("utf-16")}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\ufeff${text("utf-16")}`, "utf16le").swap16()],
    ["Latin-1", Buffer.from(text("ISO-8859-1"), "latin1")],
    ["Latin-1 after a blank line", Buffer.from(`\r\n${text("ISO-8859-1")}`, "latin1")],
    [
      "an entry that names another charset",
      Buffer.from(text("utf-8").replace("</title>", '</title><x><![CDATA[<meta charset="koi8-r">]]></x>')),
    ],
  ])("a feed with %s reads as a clean one", (_, bytes) => expect(parseFeed(bytes).title).toBe("Crème\nbrûlée"));

  test.each([
    ["windows-1252", "80939e", "€“ž"],
    ["ISO-8859-1", "80939e", "€“ž"],
    ["ISO-8859-16", "bafe", "șț"],
    ["KOI8-U", "a4ae", "єў"],
    ["GB2312", "d6d0a2e3", "中€"],
    ["EUC-KR", "c7d18c63", "한똠"],
    ["Shift_JIS", "93fa8740", "日①"],
  ])("%s reads as in a browser", (label, hex, title) => {
    const [before, after] = `<?xml version="1.0" encoding="${label}"?>${rss("<title>|</title>")}`.split("|");
    expect(parseFeed(Buffer.concat([Buffer.from(before), Buffer.from(hex, "hex"), Buffer.from(after)])).title).toBe(
      title,
    );
  });

  test("the server's charset counts", () => {
    expect(
      parseFeed(Buffer.from(rss("<title>é</title>"), "latin1"), { contentType: 'text/xml; charset="latin1"' }).title,
    ).toBe("é");
  });
});

describe("JSON Feed", () => {
  test("its fields map to the model", () => {
    const items = [
      { id: 7, url: "/a", content_text: "a<b\0", tags: ["t"], attachments: [{ url: "/a.mp3", size_in_bytes: 5 }] },
    ];
    const hubs = [{ type: "WebSub", url: "/hub" }];
    expect(
      parseFeed(json({ _godwit: { id: "i" }, author: "Ann", expired: true, next_url: "/2", hubs, items }), { url }),
    ).toMatchObject({
      format: "json",
      version: "1.1",
      id: "i",
      ended: "expired",
      hubs: ["https://example.org/hub"],
      paging: { next: "https://example.org/2" },
      entries: [
        {
          id: "7",
          content: "a&lt;b",
          authors: [{ name: "Ann" }],
          categories: [{ term: "t" }],
          enclosures: [{ length: 5 }],
        },
      ],
    });
  });

  test("JSON from a text template is repaired, and a long numeric id keeps its digits", () => {
    const feed = parseFeed(
      '{"version":"https://jsonfeed.org/version/1","items":[{"id":12345678901234567891,"n":NaN,"title":"a\n"b" \\d",},]}',
    );
    expect(feed.entries).toMatchObject([{ id: "12345678901234567891", title: 'a\n"b" \\d' }]);
    expect(codes(feed)).toContain("bad-json");
  });
});

describe("what is no feed", () => {
  test.each([
    [" \n", "empty"],
    ['<?xml version="1.0"?>', "empty"],
    ["<!DOCTYPE html><title>x</title>", "html-page"],
    [`<html><body><pre>${rss("")}</pre></body></html>`, "html-page"],
    ["<opml><body/></opml>", "opml"],
    ["Not found", "not-a-feed"],
    ["<Error><feed>x</feed></Error>", "not-a-feed"],
    ['{"title":"API","items":[]}', "not-a-feed"],
    ["<redirect><newLocation>https://example.org/cu", "not-a-feed"],
  ])("%j is refused as %s", (text, code) => expect(refusal(text).code).toBe(code));

  test("an XML redirect gives its location, or none where the feed is gone", () => {
    expect(refusal("<redirect><newLocation>\n/new\n</newLocation></redirect>")).toMatchObject({
      code: "xml-redirect",
      location: "https://example.org/new",
    });
    const gone = refusal("<redirect><newLocation/></redirect>");
    expect([gone.code, gone.location]).toEqual(["xml-redirect", undefined]);
  });

  test("what passes a limit is refused", () => {
    expect(refusal(rss(""), { maxBytes: 10 }).code).toBe("too-large");
    expect(refusal(rss("<a/>".repeat(500_001))).code).toBe("too-large");
    expect(refusal(rss("<a>".repeat(2000))).code).toBe("too-deep");
  });
});

describe("what publishers and callers really bring", () => {
  test("Atom's names and generator are decoded once, and keep what looks like a tag", () => {
    const text = "R&amp;amp;D &lt;b&gt;x&lt;/b&gt;";
    expect(parseFeed(atom(`<generator>${text}</generator><author><name>${text}</name></author>`))).toMatchObject({
      generator: "R&amp;D <b>x</b>",
      authors: [{ name: "R&amp;D <b>x</b>" }],
    });
  });

  test.each([
    ["ann@example.org - Ann", { name: "Ann", email: "ann@example.org" }],
    ["Ann, ann@example.org", { name: "Ann", email: "ann@example.org" }],
    ["Ann@Home", { name: "Ann@Home" }],
  ])("the author %s", (text, person) => expect(item(`<author>${text}</author>`).authors).toEqual([person]));

  test("RDF keeps its items in any default namespace", () => {
    const root = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:x:own">';
    const feed = parseFeed(`${root}<channel><title>A</title></channel><item><title>B</title></item></rdf:RDF>`);
    expect(feed).toMatchObject({ title: "A", entries: [{ title: "B" }] });
  });

  test("escaped HTML is decoded after a comment or a bare less-than sign too", () => {
    expect(item("<description><!-- <ad> -->&lt;p&gt;Hi&lt;/p&gt;</description>").summary).toBe("<p>Hi</p>");
    expect(item("<description>1 < 2, &lt;i&gt;so&lt;/i&gt;</description>").summary).toBe("1 < 2, <i>so</i>");
  });

  test("the xml:base of XHTML's wrapping div outlives the div", () => {
    const div = '<div xmlns="http://www.w3.org/1999/xhtml" xml:base="b/"><img src="c.png"/></div>';
    expect(entry(`<content type="xhtml" xml:base="/a/">${div}</content>`).baseUrl).toBe("https://example.org/a/b/");
  });

  test.each([
    ['<content>See <a href="/a">this</a></content>', 'See <a href="/a">this</a>'],
    ['<content type="plain/text">low tide</content>', "low tide"],
    ['<content type="application/json">[1, 2]</content>', "[1, 2]"],
    [`<content type="application/octet-stream">${btoa("<p>Mud</p>")}</content>`, "<p>Mud</p>"],
  ])("wrongly typed content is not garbled: %s", (xml, content) => expect(entry(xml).content).toBe(content));

  test("a media description that is known to be plain stays text, whatever it looks like", () => {
    const description = (type) => `<media:description${type}>Use &lt;br&gt;</media:description>`;
    expect(item(description(' type="plain"')).summary).toBe("Use &lt;br&gt;");
    expect(entry(`<yt:videoId>a</yt:videoId>${description("")}`).summary).toBe("Use &lt;br&gt;");
  });

  test("a CDATA section runs to its last end where the text in it has one too", () => {
    expect(item("<description><![CDATA[<p>a[b[0]]>1 &amp; c</p>]]></description>").summary).toBe(
      "<p>a[b[0]]>1 &amp; c</p>",
    );
    expect(item("<title><![CDATA[a]]]]><![CDATA[>b]]></title>").title).toBe("a]]>b");
  });

  test.each(["subtitle", "webMaster", "generator"])("an unclosed title ends before <%s>", (name) => {
    expect(parseFeed(rss(`<title>Tides<${name}>Other</${name}><link>/</link>`)).title).toBe("Tides");
  });

  test("a count of comments is no address", () =>
    expect(item("<comments>5</comments>")).not.toHaveProperty("commentsUrl"));

  test("a JSON object with numbers for keys is a list", () => {
    expect(parseFeed(json({ items: { 0: { id: "a" }, 2: { id: "b" } } })).entries).toMatchObject([
      { id: "a" },
      { id: "b" },
    ]);
  });

  test("what fetch gives is taken as it is, and what is no document is refused", async () => {
    const bytes = new Response(rss("<link>/a</link>")).arrayBuffer();
    expect(parseFeed(await bytes, { url: new URL(url), contentType: null }).siteUrl).toBe("https://example.org/a");
    for (const input of [bytes, undefined]) expect(refusal(input).message).toContain("text or bytes");
  });
});

test("an encoding that the web has retired gets a coded error", () => {
  const bytes = Buffer.from('<?xml version="1.0" encoding="iso-2022-kr"?><rss/>');
  expect(() => parseFeed(bytes)).toThrow(expect.objectContaining({ code: "unsupported-encoding" }));
});

test.each([
  "<channel>Sport</channel>",
  "<channel><name>Sport</name></channel>",
  '<x:origin xmlns:x="urn:x"><rss>https://example.org/rss</rss><channel>1</channel></x:origin>',
  '<x:origin xmlns:x="urn:x"><rss><channel><item><title>Quoted</title></item></channel></rss></x:origin>',
  "<description><![CDATA[See </description> and [CDATA[ too]]></description>",
])("an item goes on past %s", (inner) => {
  const items = [1, 2].map((n) => `<item><title>News</title>${inner}<guid>id-${n}</guid></item>`);
  const feed = parseFeed(`<rss version="2.0"><channel><title>T</title>${items.join("")}</channel></rss>`);
  expect([feed.entries.map(({ id }) => id), feed.warnings]).toEqual([["id-1", "id-2"], []]);
});

test("an Atom entry goes on past a feed that it quotes", () => {
  const entries = [1, 2].map(
    (n) => `<entry><link href="urn:l"><feed><id>other</id></feed></link><id>id-${n}</id></entry>`,
  );
  const feed = parseFeed(`<feed xmlns="http://www.w3.org/2005/Atom">${entries.join("")}</feed>`);
  expect(feed.entries.map(({ id }) => id)).toEqual(["id-1", "id-2"]);
});
