import { expect, test } from "vitest";
import { item } from "../support/feed-server.js";
import { newsboatCache, zipOf } from "../support/other-readers.js";
import { testReader } from "../support/reader.js";

async function imported(text) {
  const { reader } = await testReader();
  return { reader, ...(await reader.transfer.importFile(Buffer.from(text))), feeds: await reader.feeds() };
}

const URLS = String.raw`# Mine
https://example.org/a "Open air" tech "~The \"A\" feed" # the best
https://ann:secret@example.org/b !
"query:Unread things:unread = \"yes\""
"exec:fetch --token hunter2:x@example.org"
`;

test("Newsboat's urls file brings titles, tags and logins, and names what has no equal", async () => {
  const { kind, feeds, skipped, notes } = await imported(URLS);
  expect({ kind, feeds, skipped, notes }).toMatchObject({
    kind: "list",
    feeds: [
      { url: "https://example.org/b", login: "ann", quiet: true, folder: null },
      { url: "https://example.org/a", title: 'The "A" feed', folder: "Open air" },
    ],
    skipped: [{ title: "Unread things" }, { reason: expect.stringContaining("command") }],
    notes: [{ title: 'The "A" feed', reason: expect.stringContaining("“tech”") }],
  });
  expect(JSON.stringify([skipped, notes])).not.toMatch(/hunter2|secret/);
});

test("it also names the feeds that came from Newsboat's cache before", async () => {
  const { reader } = await testReader();
  await reader.transfer.importFile(newsboatCache([{ url: "https://example.org/a", title: "A", entries: [item("a")] }]));
  await reader.transfer.importFile(Buffer.from(URLS));
  expect(await reader.feed(1)).toMatchObject({ title: 'The "A" feed', folder: "Open air", unread: 1 });
});

test.each([
  "https://example.org/a\nhttps://example.org/b?c=1,2#top\n",
  "\ufeff  example.org/a \r\n\r\n<https://example.org/b?c=1,2>",
  '- https://example.org/a;;\r2. "https://example.org/b?c=1,2"',
  Buffer.from("\ufeffhttps://example.org/a\r\nhttps://example.org/b?c=1,2", "utf16le"),
])("a list of addresses: %j", async (text) => {
  const { feeds, skipped } = await imported(text);
  expect([feeds.map(({ url }) => url), skipped]).toEqual([
    ["https://example.org/a", "https://example.org/b?c=1,2"],
    [],
  ]);
});

test("a line that is no address is reported, and prose that mentions one is no list", async () => {
  expect(await imported("Feeds\nexample.org/a")).toMatchObject({
    added: [1],
    skipped: [{ reason: expect.stringContaining("Feeds") }],
  });
  await expect(imported("Dear Ann,\nhave a look at\nhttps://example.org/")).rejects.toMatchObject({ code: "not-opml" });
});

const ID = "UCabcdefghijklmnopqrstuv";
const ROW = [ID, `http://www.youtube.com/channel/${ID}`, '"Soil, ""Seed""; Sun"'];
const CSV = `Channel Id,Channel Url,Channel Title\n${ROW}\n\n`;

test.each([
  CSV,
  `\ufeffKanal-ID;Kanal-URL;Kanaltitel\r\n${ROW.join(";")}\r\n;;\r\n`,
  ROW.toReversed().join("\t"),
  zipOf({ "Takeout/YouTube/subscriptions/subscriptions.csv": Buffer.from(CSV) }),
])("YouTube's subscriptions, case %#", async (file) => {
  const feed = { url: `https://www.youtube.com/feeds/videos.xml?channel_id=${ID}`, title: 'Soil, "Seed"; Sun' };
  expect(await imported(file)).toMatchObject({ kind: "list", feeds: [feed], skipped: [] });
});

test("a feed that is listed in two folders is not one that the user had, and the report says where it went", async () => {
  const folder = (name) => `<outline text="${name}"><outline text="A" xmlUrl="https://example.org/a"/></outline>`;
  expect(await imported(`<opml><body>${folder("News")}${folder("Tech")}</body></opml>`)).toMatchObject({
    added: [1],
    existing: [],
    notes: [{ title: "A", reason: "It is listed more than once. You follow it once, in “News”, not in “Tech”." }],
  });
});

test("a page that is followed as a feed stays one through OPML", async () => {
  const lines = ["", "main a:post"].map(
    (css, at) => `<outline xmlUrl="https://example.org/${at}" pageSelector="${css}"/>`,
  );
  const { reader } = await imported(`<opml><body>${lines.join("")}</body></opml>`);
  expect((await imported(await reader.exportOpml())).feeds).toMatchObject([
    { page: true, pageSelector: null },
    { page: true, pageSelector: "main a:post" },
  ]);
});
