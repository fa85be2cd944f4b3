import { expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { completeFeed, parseFeed, writeFeed } from "../../src/formats/index.js";
import { findLosses, unreadFields } from "../../src/formats/write/losses.js";

const SOURCE = `<rss version="2.0" xmlns:p="https://podcastindex.org/namespace/1.0" xmlns:g="urn:g" xmlns:x="urn:x"
  xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="urn:not-dublin-core" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
<channel><title>Show</title><link>https://example.org/</link><description>D</description>
<p:value type="lightning"><p:valueRecipient name="A &amp; &quot;B&quot;" split="100"/></p:value>
<p:locked owner="ann@example.org">yes</p:locked><itunes:title>Short</itunes:title>
<item><guid isPermaLink="false">urn:x:1</guid><title>One</title><itunes:duration>60</itunes:duration>
<g:note x:kind="k">See <g:b>this</g:b> &lt;too&gt;</g:note><dc:size>5</dc:size><post-id xmlns="urn:wp">7</post-id>
<g:flag xmlns:g="urn:other"/><link xmlns="http://www.w3.org/2005/Atom" rel="payment" href="https://example.org/pay"/>
<media:content url="https://example.org/1.jpg" bitrate="1"><media:credit>Bo</media:credit></media:content>
</item></channel></rss>`;
const read = (text) => parseFeed(text, { unknownElements: true });
const convert = (feed, format) => writeFeed(completeFeed(feed, format), { format });
/** Without prefixes and their declarations, which may differ. */
const meaning = ({ name, namespace, attributes, text, children }) => ({
  name: name.replace(/.*:/, ""),
  namespace,
  attributes: Object.entries(attributes).filter(([name]) => !name.startsWith("xmlns")),
  text,
  children: children.map(meaning),
});
const unknownOf = (feed) => [feed, ...feed.entries].map(({ unknownElements }) => unknownElements.map(meaning));

test.each(["rss-2.0", "atom-1.0", "atom-0.3"])(
  "%s writes unknown elements back, once and in their namespaces",
  (format) => {
    const source = read(SOURCE);
    const text = convert(source, format);
    expect(unknownOf(source).map(({ length }) => length)).toEqual([3, 6]);
    expect(unknownOf(read(text))).toEqual(unknownOf(source));
    expect(text).toContain('<g:note x:kind="k">See <g:b>this</g:b> &lt;too&gt;</g:note>');
    expect(text.match(/<podcast:locked|<media:content|xmlns:x="urn:x"/g)).toHaveLength(3);
    expect(checkFeed(text).filter(({ level }) => level === "error")).toEqual([]);
  },
);

test("a relative URL of Media RSS is made absolute in RSS, as the model's are", () => {
  const text = convert(read(SOURCE.replace("https://example.org/1.jpg", "/1.jpg")), "rss-2.0");
  expect(text.match(/<media:content url=".*?"/g)).toEqual(['<media:content url="https://example.org/1.jpg"']);
});

test("a name that XML does not allow is left out, and no text can leave its element", () => {
  const unknownElements = [
    { name: "a><b", attributes: {} },
    { name: "lost:prefix", attributes: {} },
    { name: "x:a", namespace: 'urn:"x', attributes: { 'b="" c': "1", d: '"<' }, text: "</x:a>\0" },
  ];
  const feed = read(convert({ title: "T", unknownElements }, "rss-2.0"));
  expect(feed).toMatchObject({ warnings: [], unknownElements: [{ namespace: 'urn:"x', text: "</x:a>" }] });
  expect(feed.unknownElements[0].attributes).toEqual({ d: '"<' });
});

test.each([
  ["rss-2.0", []],
  ["rss-1.0", ["<p:value>", "<g:note>", "itunes", "<media:content>"]],
  ["json-1.1", ["<p:value>", "<dc:size>", "podcast", "itunes"]],
])("what %s cannot hold is named", (format, some) => {
  const source = read(SOURCE);
  const fields = findLosses(source, read(convert(source, format))).leftOut.map(({ field }) => field);
  expect(fields).toEqual(some.length > 0 ? expect.arrayContaining(some) : []);
});

test("a JSON Feed's extensions are named", () => {
  const items = [
    { id: "1", url: "/a", external_url: "/b" },
    { id: "2", external_url: "/c" },
  ];
  expect(unreadFields(JSON.stringify({ title: "T", _itunes: {}, items }))).toEqual([
    { field: "_itunes" },
    { field: "external_url", entries: 1 },
  ]);
});

test.each(["rss-1.0", "rss-2.0", "atom-1.0"])("%s marks the end of a blog without iTunes", (format) => {
  const text = convert({ title: "T", ended: "itunes:complete" }, format);
  expect([text.includes("itunes"), parseFeed(text).ended]).toEqual([false, "podcast:updateFrequency"]);
  expect(convert(read(text), format)).toBe(text);
});

test.each([
  ["/feed.xsl?a&b?>", '<?xml-stylesheet type="text/xsl" href="/feed.xsl?a&amp;b?&gt;"?>'],
  ["feed.css?v=2", '<?xml-stylesheet type="text/css" href="feed.css?v=2"?>'],
])("the stylesheet %s follows the XML declaration, and JSON has none", (stylesheet, line) => {
  const write = (format) => writeFeed(completeFeed({ title: "T" }, format), { format, stylesheet });
  expect(write("rss-0.91").split("\n")[1]).toBe(line);
  expect(JSON.parse(write("json-1.1")).title).toBe("T");
});
