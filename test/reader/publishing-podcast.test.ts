// How many entries an adopted feed goes on listing.
import { expect, test } from "vitest";
import { feedServer } from "../support/feed-server.js";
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
});
