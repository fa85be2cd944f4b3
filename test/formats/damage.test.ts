import fc from "fast-check";
import { expect, test } from "vitest";
import { FeedError } from "../../src/formats/errors.js";
import { parseFeed } from "../../src/formats/parse.js";

const three = (write) => [1, 2, 3].map(write);
const FEEDS = {
  rss: `<?xml version="1.0"?><rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel><title>T &amp; U</title>
    <image><url>/i.png</url></image>${three(
      (n) => `<item><guid isPermaLink="false">${n}</guid><description><![CDATA[<p>é ${n}</p>]]></description><!-- c -->
      <pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate><media:group><media:content url="/${n}.mp3"/></media:group></item>`,
    ).join("")}</channel></rss>`,
  atom: `<feed xmlns="http://www.w3.org/2005/Atom"><title type="html">T</title>${three(
    (
      n,
    ) => `<entry><id>${n}</id><link href="/${n}"/><author><name>A</name></author><updated>2024-03-05T10:00:00Z</updated>
      <content type="xhtml"><div><p>a<br/>${n}</p></div></content></entry>`,
  ).join("")}</feed>`,
  json: JSON.stringify({
    version: "https://jsonfeed.org/version/1.1",
    items: three((n) => ({
      id: `${n}`,
      tags: ["a", "b"],
      authors: [{ name: "A" }],
      content_html: `<p class="x">${n}</p>`,
    })),
  }),
};

function read(input) {
  try {
    return parseFeed(input, { url: "https://example.org/", unknownElements: true });
  } catch (error) {
    if (error instanceof FeedError) return undefined;
    throw error;
  }
}

test.each(Object.entries(FEEDS))(
  "%s cut at any byte gives only whole entries, and says that it is not whole",
  (_, text) => {
    const bytes = Buffer.from(text);
    const whole = read(bytes);
    expect(whole).toMatchObject({ warnings: [], entries: { length: 3 } });
    let count = 0;
    for (let length = 0; length < bytes.length; length++) {
      const feed = read(bytes.subarray(0, length));
      if (!feed) continue;
      expect(feed.entries.length).toBeGreaterThanOrEqual(count);
      count = feed.entries.length;
      expect(feed.entries).toEqual(whole.entries.slice(0, count));
      expect(feed.warnings.at(-1).code).toMatch(/^(?:truncated|unclosed-root)$/);
    }
    expect(count).toBe(3);
  },
);

test("a mutated feed gives a feed without control characters, or a coded error", () => {
  const splinters = [
    "<",
    ">",
    "&",
    '"',
    "/",
    "<![CDATA[",
    "]]>",
    "<!--",
    "<item>",
    "</item>",
    "</entry>",
    "&#1;",
    "\\u0001",
    "\0",
    "{",
    "]",
  ];
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(20),
    fc.oneof(fc.constantFrom(...splinters), fc.string({ unit: "binary", maxLength: 3 })),
  );
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(FEEDS)), fc.array(edit, { maxLength: 8 }), (feed, edits) => {
      let text = feed;
      for (const [place, removed, added] of edits) {
        const at = place % text.length;
        text = text.slice(0, at) + added + text.slice(at + removed);
      }
      let strings = "";
      JSON.stringify(read(text), (_, value) => {
        if (typeof value === "string") strings += value;
        return value;
      });
      expect(strings).not.toMatch(/[^\t\n\r -\ufffd]/);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) },
  );
});
