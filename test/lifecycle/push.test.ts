import { expect, test } from "vitest";
import { parseFeed } from "../../src/formats/parse.js";
import { planPush } from "../../src/lifecycle/plan.js";
import { isPersonal } from "../../src/lifecycle/push.js";
import { item, rss } from "../support/feed-server.js";
import { toItems } from "../support/planned-story.js";

test("a push's edit makes the next poll read the whole feed", () => {
  const cache = { url: "https://example.org/feed", etag: '"1"', hash: "h", size: 9, wireSize: 9 };
  const [old, edited] = ["Old", "Edited"].map((body) => toItems(parseFeed(rss([item("A", { body })]))));
  const listing = { items: edited, known: [{ ...old[0], id: 1, pruned: false }] };
  const { next } = planPush({ polledAt: 0, pollState: { http: { cache } } }, listing, 1);
  expect(next.pollState.http.cache).toEqual({ url: cache.url, size: 9, wireSize: 9 });
});

test.each([
  ["/tag/birds/feed", true],
  ["/feed/0a1b2c", true],
  ["/feed/", false],
  ["/rss.xml", false],
])("a feed at %s that names /feed as its topic is only a part of it: %s", (path, expected) => {
  expect(isPersonal({ topic: "https://example.org/feed" }, { url: `https://example.org${path}` })).toBe(expected);
});
