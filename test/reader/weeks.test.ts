import { expect, test } from "vitest";
import { followForWeeks } from "../../soak/support/weeks.js";
import { openReader } from "../../src/reader/open.js";
import { scratchDatabase } from "../support/reader.js";

test("two weeks of publishers' bad habits lose no post, star or subscription", async () => {
  const options = { database: await scratchDatabase(), seed: 1, count: 12, days: 14, step: 4 };
  const { posts, ...harm } = await followForWeeks(openReader, options);
  expect(posts).toBeGreaterThan(500);
  expect(harm).toEqual({ lost: [], doubled: [], onlyVersions: [], movedStars: [], vanished: [] });
});
