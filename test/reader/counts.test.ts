import { expect, test } from "vitest";
import { feedServer, rss } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";

test("newestArrivals has a time for each of the user's own feeds that has entries", async () => {
  const [{ reader, clock }, site] = [await testReader(), await feedServer()];
  const [busy, quiet] = [
    await reader.subscribe(site.set("/a", rss(["A"]))),
    await reader.subscribe(site.set("/b", rss(["B"]))),
  ];
  await reader.subscribe(site.set("/empty", rss([])));
  const first = clock.now();
  clock.advance(3_600_000);
  await reader.refresh({ feeds: [site.set("/a", rss(["Later", "A"]))] });
  expect(Object.fromEntries(await reader.newestArrivals())).toEqual({ [busy.id]: clock.now(), [quiet.id]: first });
  const ann = await reader.as((await reader.accounts.addUser("ann")).id);
  expect((await ann.newestArrivals()).size).toBe(0);
});
