// What an adopted feed goes on listing, and what it must not repeat.
import { expect, test } from "vitest";
import { parseFeed } from "../../src/formats/parse.js";
import { feedServer } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { testServer } from "../support/server.js";

test.each([
  ["audio/mpeg", 450],
  ["image/png", 200],
])("of 450 adopted entries with %s enclosures, %i are listed", async (type, listed) => {
  const items = Array.from(
    { length: 450 },
    (_, n) =>
      `<item><guid>urn:x:${n}</guid><title>${n}</title><enclosure url="https://example.org/${n}" type="${type}" length="1"/></item>`,
  );
  const body = `<rss version="2.0"><channel><title>Show</title>${items.join("")}</channel></rss>`;
  const adopt = (await feedServer()).set("/feed", { headers: { "content-type": "application/xml" }, body });
  const { reader, url } = await testServer();
  await reader.publications.create({ name: "show", adopt });
  const served = await (await fetch(`${url}/feeds/show.rss`)).text();
  expect(served.match(/<enclosure /g)).toHaveLength(listed);
  expect((await reader.publications.posts("show")).unlisted ?? 0).toBe(450 - listed);
});

const blogOf = (...items) => `<rss version="2.0"><channel><title>Blog</title>${items.join("")}</channel></rss>`;
const post = (title, text, more = "") =>
  `<item><guid>urn:x:${title}</guid><title>${title}</title><description><![CDATA[${text}]]></description>${more}</item>`;

async function adopted(adopt) {
  const { reader } = await testReader();
  await reader.publications.create({ name: "blog", adopt });
  const read = async (ending) =>
    (await reader.publications.respond(`blog.${ending}`, new Request("http://localhost/"))).text();
  const titles = parseFeed(await read("rss")).entries.map(({ title }) => title);
  return { read, titles, unlisted: (await reader.publications.posts("blog")).unlisted };
}

test.each([
  [[1.5, 1.5, 1.5, 0], ["0", "1"], 2],
  [[4.1, 0, 0], ["1", "2"], 1],
  [[0, 0], ["0", "1"], undefined],
])("of posts of %j million characters, %j are listed and the rest are counted", async (sizes, titles, unlisted) => {
  const posts = sizes.map((size, n) => post(n, "a".repeat(size * 1e6)));
  expect(await adopted(parseFeed(blogOf(...posts)))).toMatchObject({ titles, unlisted });
});

test("the address that a feed was adopted from is not published, and relative pictures still work", async () => {
  const site = await feedServer();
  const body = blogOf(post("A", '<a href="https://example.org/">a</a>'), post("B", '<img src="b.png">'));
  const { read } = await adopted(site.set("/blog/feed?token=hush", { headers: { "content-type": "text/xml" }, body }));
  for (const ending of ["atom", "rss", "json"]) expect(await read(ending)).not.toContain("hush");
  expect((await read("rss")).match(/xml:base="[^"]*"/g)).toEqual([`xml:base="${site.url("/blog/")}"`]);
});

test("a feed that names no site gets that of its entries, not the request's host", async () => {
  const { read } = await adopted(parseFeed(blogOf(post("A", "a", "<link>https://example.org/a</link>"))));
  expect(parseFeed(await read("rss")).siteUrl).toBe("https://example.org/");
});

test("an entry without a date keeps its place", async () => {
  const on = (day) => `<pubDate>${day} Jan 2020 10:00:00 GMT</pubDate>`;
  const feed = parseFeed(blogOf(post("A", "a", on(20)), post("B", "b"), post("C", "c", on(10))));
  expect((await adopted(feed)).titles).toEqual(["A", "B", "C"]);
});
