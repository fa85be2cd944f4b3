import { expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { writeRedirect } from "../../src/formats/index.js";

const now = new Date("2024-06-01T00:00:00Z");
const RSS = `<rss version="2.0">
<channel><title>News</title><link>https://example.org/</link><description>Daily</description>
<item><title>One</title><link>https://example.org/1</link><guid isPermaLink="false">1</guid>
<pubDate>Wed, 01 May 2024 10:00:00 GMT</pubDate></item>
</channel></rss>`;
const OLD_RSS = RSS.replace("2.0", "0.91").replace("<item>", "<language>en</language><item>");
const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom">
<id>tag:example.org,2020:news</id><title>News</title><updated>2024-05-01T10:00:00Z</updated>
<link rel="self" href="https://example.org/feed"/><author><name>Ann</name></author>
<entry><id>tag:example.org,2023:1</id><title>One</title><link href="https://example.org/1"/>
<updated>2023-05-01T10:00:00Z</updated></entry>
</feed>`;
const JSON_FEED = `{"version":"https://jsonfeed.org/version/1.1","title":"News","feed_url":"https://example.org/feed",
"items":[{"id":"1","content_text":"One","date_published":"2024-05-01T10:00:00Z"}]}`;
const PODCAST = RSS.replace("<rss", '<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"')
  .replace("<item>", '<language>en-us</language><itunes:image href="https://example.org/a.jpg"/>$&')
  .replace("<item>", '<itunes:category text="Science"><itunes:category text="Nature"/></itunes:category>$&')
  .replace("<item>", "<itunes:explicit>false</itunes:explicit>$&")
  .replace("</item>", '<enclosure url="https://example.org/1.mp3" length="1" type="audio/mpeg"/>$&')
  .replace("</item>", "<itunes:duration>1:02:03</itunes:duration>$&");
const body = (html) => `<description><![CDATA[${html}]]></description></item>`;
const check = (text) => checkFeed(new TextEncoder().encode(text), { now });

test.each([
  RSS,
  OLD_RSS,
  ATOM,
  JSON_FEED,
  PODCAST,
  PODCAST.replace(/<itunes:image.*<\/itunes:explicit>/, "<itunes:author>Ann</itunes:author>").replace(
    /<enclosure.*duration>/,
    "",
  ),
  RSS.replace(
    "</item>",
    body('<a href="#note">1</a> <code>&lt;script&gt;</code> <a href="mailto:a@example.org">A</a>'),
  ),
  ATOM.replace("</entry>", '<content type="html" xml:base="https://example.org/">&lt;img src="a.png"></content>$&'),
  `\ufeff<?xml version="1.0"?>\r\n${RSS.replaceAll("\n", "\r\n")}`,
  `<!DOCTYPE rss SYSTEM "rss-0.91.dtd">${OLD_RSS.replace("One", "&eacute;")}`,
  ATOM.replace(/<(\/?)(?=\w)/g, "<$1a:").replace("xmlns", "xmlns:a"),
  ATOM.replaceAll("2023", "2024").replace("2020", "2024"),
  RSS.replace("Wed, 01 May 2024 10:00:00 GMT", "1 May 24 10:00 -0500"),
])("a sound feed has no finding (%#)", (text) => {
  expect(check(text)).toEqual([]);
});

test.each([
  ["not-a-feed", undefined, "web page", RSS, RSS, "<html><body>Hello</body></html>"],
  ["not-a-feed", 2, "root element", RSS, /<\/?rss.*?>/g, ""],
  ["malformed", 3, "&amp;", RSS, "One", "R & D"],
  ["malformed", 3, "entity", RSS, "One", "a&nbsp;b"],
  ["malformed", 1, "before the start", RSS, "<rss", '\n<?xml version="1.0"?><rss'],
  ["malformed", 3, "twice", RSS, "<guid ", '<guid isPermaLink="false" '],
  ["malformed", 3, "]]&gt;", RSS, "One", "a]]>b"],
  ["malformed", 3, "control", RSS, "One", "a&#x1B;b"],
  ["malformed", 5, "end tag", ATOM, "</entry>", '<content type="xhtml"><div><p>a</P></div></content>$&'],
  ["garbled-text", 3, "lost", RSS, "One", "caf\ufffd"],
  ["malformed", 2, "JSON", JSON_FEED, "}]}", "},]}"],
  ["unknown-version", 1, '"3.0"', RSS, "2.0", "3.0"],
  ["unknown-version", 1, "xmlns", ATOM, "Atom", "atom"],
  ["unknown-version", "version", "1.1", JSON_FEED, "version/1.1", "version/2"],
  ["missing-field", 2, "<description>", RSS, "<description>Daily</description>", ""],
  ["missing-field", 3, "<title>", RSS, "<title>One</title>", ""],
  ["missing-field", 4, "length", RSS, "</item>", '<enclosure url="https://example.org/a" type="audio/mpeg"/></item>'],
  ["missing-field", 2, "<language>", RSS, "2.0", "0.91"],
  ["missing-field", 1, "<id>", ATOM, /<id>.*?<\/id>/, ""],
  ["missing-field", 4, "<author>", ATOM, /<author>.*<\/author>/, ""],
  ["missing-field", 4, "<content>", ATOM, /<link href.*>/, ""],
  ["missing-field", "items[0].id", "id", JSON_FEED, '"id":"1",', ""],
  ["missing-field", "items[0]", "content_html", JSON_FEED, "content_text", "title"],
  ["repeated-element", 3, "<title>", RSS, "<item>", "<item><title>Two</title>"],
  ["unknown-element", 4, "Write <pubDate>", RSS, /pubDate/g, "pubdate"],
  ["empty-field", 2, "<title>", RSS, "News", " "],
  ["invalid-value", 3, "up to 23", RSS, "<item>", "<skipHours><hour>24</hour></skipHours><item>"],
  ["invalid-value", 3, "Monday", RSS, "<item>", "<skipDays><day>Mon</day></skipDays><item>"],
  ["invalid-value", "items[0].id", "string", JSON_FEED, '"1"', "1"],
  ["invalid-url", 3, '"/1"', RSS, "https://example.org/1", "/1"],
  ["invalid-url", undefined, "newLocation", RSS, RSS, "<redirect><newLocation>/new</newLocation></redirect>"],
  ["invalid-email", 3, "dc:creator", RSS, "<item>", "<item><author>Ann</author>"],
  ["too-long", 3, "101 characters", OLD_RSS, "One", "x".repeat(101)],
  [
    "too-many-items",
    5,
    "16 items",
    OLD_RSS,
    "</channel>",
    `${"<item><title>x</title><link>http://a.example/</link></item>".repeat(15)}$&`,
  ],
  ["invalid-date", 4, "RFC 822", RSS, /Wed.*GMT/, "2024-05-01T10:00:00Z"],
  ["invalid-date", 4, "31 Apr", RSS, "01 May", "31 Apr"],
  ["invalid-date", 2, "RFC 3339", ATOM, "10:00:00Z", "10:00:00"],
  ["invalid-date", "items[0].date_published", "RFC 3339", JSON_FEED, "T10", " 10"],
  ["doubtful-date", 4, "Write Wed", RSS, "Wed", "Thu"],
  ["doubtful-date", 2, "future", ATOM, "2024-05", "2025-05"],
  [
    "duplicate-id",
    5,
    "line 3",
    RSS,
    "</channel>",
    '<item><title>Two</title><guid isPermaLink="false">1</guid></item>$&',
  ],
  ["duplicate-id", "items[1].id", "items[0].id", JSON_FEED, "}]", '},{"id":"1","content_text":""}]'],
  ["missing-id", 3, "<guid>", RSS, /<guid.*guid>/, ""],
  ["missing-self", 1, 'rel="self"', ATOM, 'rel="self"', ""],
  ["invalid-id", 3, "isPermaLink", RSS, ' isPermaLink="false"', ""],
  ["invalid-id", 4, "absolute URI", ATOM, "tag:example.org,2023:1", "1"],
  ["invalid-tag", 2, "authority", ATOM, "example.org,2020", "localhost:4000,2020"],
  ["invalid-tag", 3, "YYYY", RSS, ">1<", ">tag:example.org,24:1<"],
  ["id-from-year", 2, "1 January", ATOM, ",2020", ",2024"],
  ["id-from-year", 4, "1 January", ATOM, ",2023", ",2024"],
  ["id-from-address", 2, "move", ATOM, "tag:example.org,2020:news", "https://example.org/feed"],
  ["id-from-address", 4, "move", ATOM, "tag:example.org,2023:1", "https://example.org/1"],
  ["local-url", 3, "own machine", RSS, "https://example.org/1", "http://localhost:1313/1"],
  ["local-url", 4, "own machine", ATOM, "https://example.org/1", "http://127.0.0.1:4000/1"],
  ["local-url", 4, "a.png", RSS, "</item>", body('<img src="http://0.0.0.0:4000/a.png">')],
  ["local-url", "items[0].url", "own machine", JSON_FEED, '"id"', '"url":"http://[::1]/1","id"'],
  ["private-url", 4, "localhost", RSS, "</item>", body('Now open <a href="http://localhost:3000/">it</a>.')],
  ["private-url", 3, "network", RSS, "https://example.org/1", "http://192.168.1.5/1"],
  ["relative-url", 4, "/a.png", RSS, "</item>", body('<img src="/a.png">')],
  ["relative-url", 4, '"/1"', ATOM, "https://example.org/1", "/1"],
  [
    "relative-url",
    "items[0].content_html",
    "a.png",
    JSON_FEED,
    '"content_text":"One"',
    '"content_html":"<img src=a.png>"',
  ],
  ["unescaped-url", 3, "%20", RSS, "org/1", "org/my post"],
  ["unsafe-html", 4, "<script>", RSS, "</item>", body("<script>go()</script>")],
  ["unsafe-html", 4, "onclick", RSS, "</item>", body('<p onClick="go()">A</p>')],
  [
    "unsafe-html",
    5,
    "<script>",
    ATOM,
    "</entry>",
    '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><script/></div></content>$&',
  ],
  ["html-in-text", 4, 'type="html"', ATOM, "One", "&lt;em>One&lt;/em>"],
  ["invalid-date", 4, "missing date", RSS, "Wed, 01 May 2024", "Mon, 01 Jan 0001"],
  ["doubtful-date", 5, "older than", ATOM, "2023-05-01", "1970-01-01"],
  ["garbled-text", 3, "wrong encoding", RSS, "One", "donâ€™t"],
  ["invalid-value", 3, "language code", PODCAST, "en-us", "English"],
  ["invalid-value", 1, "language code", ATOM, "<feed", '<feed xml:lang="en_US"'],
  [
    "invalid-value",
    4,
    "media type",
    PODCAST.replace(/<itunes:\w+ .*explicit>|<itunes:dur.*ion>/g, ""),
    "audio/mpeg",
    "mp3",
  ],
  ["invalid-tag", 4, "UUID", ATOM, "tag:example.org,2023:1", "urn:uuid:1"],
  ["invalid-email", 3, "ann@example.org.", ATOM, "</name>", "$&<email>Ann</email>"],
  ["unknown-element", 3, "Write isPermaLink", RSS, 'isPermaLink="false">1', 'isPermalink="true">https://example.org/1'],
  ["unknown-element", 5, "pubDate", ATOM, "</entry>", "<pubDate/>$&"],
  [
    "unknown-element",
    3,
    "W3C",
    PODCAST.replace(/<enclosure.*duration>/, ""),
    /<itunes:image.*explicit>/,
    "<itunes:complete>Yes</itunes:complete>",
  ],
  ["misplaced-element", 6, "before them all", ATOM, "</feed>", "<subtitle>Late</subtitle>$&"],
  ["misplaced-element", 3, "stray text", RSS, "</item>", "}}$&"],
  ["missing-field", 5, "<div", ATOM, "</entry>", '<content type="xhtml">One</content>$&'],
  ["repeated-element", 5, "alternate", ATOM, "</entry>", '<link href="https://example.org/2"/>$&'],
  ["extra-enclosure", 4, "first", PODCAST, /<enclosure.*?>/, "$&$&"],
  ["wrong-namespace", 1, "dtds", PODCAST, "<rss", '<rss xmlns:media="http://www.itunes.com/dtds/"'],
  ["podcast-field", 2, "artwork", PODCAST, /<itunes:image.*?>/, ""],
  ["podcast-field", 2, "<itunes:category>", PODCAST, /<itunes:category.*category>/, ""],
  ["podcast-field", 2, "<itunes:explicit>", PODCAST, /<itunes:explicit.*explicit>/, ""],
  ["podcast-field", 2, "<language>", PODCAST, /<language.*language>/, ""],
  ["podcast-field", 3, "<enclosure>", PODCAST, /<enclosure.*?>/, ""],
  ["invalid-url", 3, '"/a.jpg"', PODCAST, "https://example.org/a.jpg", "/a.jpg"],
  ["invalid-category", 3, "True Crime", PODCAST, "Science", "Birds"],
  ["invalid-category", 3, "Astronomy", PODCAST, "Nature", "Golf"],
  ["podcast-advice", 3, "no longer", PODCAST, "Science", "Science &amp; Medicine"],
  ["podcast-advice", 3, "true or false", PODCAST, ">false<", ">no<"],
  ["podcast-advice", 3, "JPEG", PODCAST, "a.jpg", "a.webp"],
  ["invalid-value", 4, "seconds", PODCAST, "1:02:03", "long"],
  ["invalid-value", 4, "from 1", PODCAST, "</item>", "<itunes:episode>0</itunes:episode>$&"],
  ["moved", undefined, "example.net", RSS, RSS, writeRedirect("https://example.net/")],
  ["gone", undefined, "gone", RSS, RSS, writeRedirect()],
])("%s is found at %s, and says %s", (code, place, words, sound, from, to) => {
  const findings = check(sound.replace(from, to));
  expect(findings).toMatchObject([{ code, message: expect.stringContaining(words) }]);
  expect(findings[0].line ?? findings[0].path).toBe(place);
});

test("a feed that is served on this machine may link to its own host", () => {
  const text = RSS.replaceAll("https://example.org", "http://localhost:4000");
  expect(checkFeed(text, { url: "http://localhost:4000/feed" })).toEqual([]);
  expect(checkFeed(text, { url: "https://example.org/feed" })[0].code).toBe("local-url");
});

test("bytes that are not in the document's encoding are an error", () => {
  expect(checkFeed(Buffer.from(RSS.replace("One", "café"), "latin1"))).toMatchObject([{ code: "malformed", line: 3 }]);
});

test("a message is one line with the place, the fault and the mend, and cannot steer a terminal", () => {
  expect(check(RSS.replace("Wed, 01 May 2024", "last\n\u009b\u202eweek"))).toEqual([
    {
      level: "error",
      code: "invalid-date",
      message:
        'Line 4, column 1: <pubDate> "last week 10:00:00 GMT" is not a real date in RFC 822 form. Write it like Wed, 01 May 2024 10:00:00 GMT.',
      line: 4,
      column: 1,
    },
  ]);
});

test("a fault in every entry is listed ten times and counted, and hides no other", () => {
  const findings = check(RSS.replace("</channel>", `${"<item><title>x</title></item>".repeat(500)}<ttl>x</ttl>$&`));
  expect(findings.map(({ code }) => code).sort()).toEqual(["invalid-value", ...Array(10).fill("missing-id")]);
  expect(findings.findLast(({ code }) => code === "missing-id").message).toContain("500 in all");
});

test("elements that are never closed end the check at a limit, with that one finding", () => {
  const findings = check(RSS.replace("</item>", `<description>${"<br>".repeat(100_000)}</description></item>`));
  expect(findings.map(({ code }) => code)).toEqual(["malformed"]);
});

test("a JSON value of any kind can be quoted in a finding", () => {
  const findings = check(JSON_FEED.replace('"2024-05-01T10:00:00Z"', '{"toString":1}'));
  expect(findings.some(({ message }) => message.includes('{"toString":1}'))).toBe(true);
});

test("a <meta charset> in an entry does not change how the feed's own text is read", () => {
  const feed = RSS.replace("</item>", body('<p>A café</p><meta charset="windows-1252">'));
  expect(check(feed).map(({ code }) => code)).toEqual(["unsafe-html"]);
});
