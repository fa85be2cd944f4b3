import { expect, test } from "vitest";
import { item, rss } from "../support/feed-server.js";
import { story } from "../support/story.js";

const ESSAY = "The curlew walks the estuary at low tide and probes the mud for worms and small crabs.";
const essay = (body, more) => rss([item("Curlews", { body, ...more })]);
const texts = async ({ reader }) => (await reader.versions(1)).map(({ html }) => html);

test("the first version, the latest ten and a starred one are kept", async () => {
  const draft = (n) => `${ESSAY} Draft ${"abcdefghijklmnop"[n]}.`;
  const s = await story(essay(draft(0)));
  for (let n = 1; n <= 15; n++) {
    await s.poll(essay(draft(n)));
    if (n === 2) await s.mark("starred", "Curlews");
  }
  expect(await texts(s)).toEqual([0, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15].map(draft));
});

test.each([
  ["markup", essay(`<p>${ESSAY}</p>`)],
  ["link", essay(ESSAY, { url: "https://example.org/birds" })],
  ["text to a teaser", essay("The curlew walks the estuary…")],
])("a change of %s makes no version, and keeps the text", async (_, changed) => {
  const s = await story(essay(ESSAY));
  await s.poll(changed);
  expect([await texts(s), (await s.reader.entry(1)).edited]).toEqual([[expect.stringContaining(ESSAY)], null]);
});

test("a count of comments is no edit to tell of", async () => {
  const s = await story(essay(`${ESSAY} 3 comments`));
  await s.poll(essay(`${ESSAY} 12 comments`));
  expect(await s.reader.entry(1)).toMatchObject({ edited: null, html: `${ESSAY} 12 comments` });
});

test("a starred entry shows what was starred, and offers the rewrite", async () => {
  const s = await story(essay(ESSAY));
  await s.mark("starred", "Curlews");
  await s.poll(essay("This essay has been withdrawn."));
  expect(await s.reader.entry(1)).toMatchObject({ edited: "withheld", html: ESSAY });
  expect(await texts(s)).toEqual([ESSAY, "This essay has been withdrawn."]);
});

test("a long base URL and author are not multiplied into every entry", async () => {
  const entries = Array.from(
    { length: 2000 },
    (_, n) => `<entry><id>${n}</id><link rel="enclosure" href="${n}.mp3"/></entry>`,
  );
  const author = `<author><name>${"n".repeat(7000)}</name></author>`;
  const body = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/${"b".repeat(7000)}/">${author}${entries.join("")}</feed>`;
  const s = await story(body);
  const stored = await s.reader.fullEntries((await s.reader.entries({ limit: 1000 })).items.map(({ id }) => id));
  expect(await s.reader.countEntries()).toBe(2000);
  expect(JSON.stringify(stored).length / stored.length).toBeLessThan(2000);
});
