import { expect, test } from "vitest";
import { newFeedState } from "../../src/lifecycle/change.js";
import { judgeFeed } from "../../src/lifecycle/identity.js";
import { item, redirect, rss } from "../support/feed-server.js";
import { expectOutcome, LIFE_CYCLES } from "../support/life-cycles.js";
import { plannedStory } from "../support/planned-story.js";

test.each(LIFE_CYCLES)("%s", (_, first, steps, outcome) => expectOutcome(plannedStory(first), steps, outcome));

test("L33 a 301 to another of the user's feeds, which lists one entry of this one, only asks", async () => {
  const s = plannedStory(rss(["S1", "S2", "S3"]));
  s.server.set("/main", rss(["S1", "A1", "T1"]));
  const toMain = () => s.poll(redirect(301, "/main"), 0, { urls: [], titles: ["Garden Notes"] });
  await expectOutcome(s, [toMain], { all: ["S1", "S2", "S3"], notices: ["different-feed"] });
  await expectOutcome(s, [rss(["S1", "S2", "S3"])], {});
});

test.each([
  ["https://birds.example/feed", "Birds", "occupied"],
  ["https://birds.example/feed", "Host news", "same"],
  ["http://www.host.example/news/", "Birds", "same"],
])("L34 the imported %s, “%s”, leads to another subscription: %s", (url, title, verdict) => {
  const hop = { to: "https://host.example/news", permanent: true };
  const occupant = { urls: [hop.to], titles: ["Host news"] };
  const comparison = { result: { feed: {}, hops: [hop] }, items: [item("We have closed")], matches: new Map() };
  expect(judgeFeed({ ...newFeedState(url, false, 0), title }, { ...comparison, hop, occupant, first: true })).toBe(
    verdict,
  );
});
