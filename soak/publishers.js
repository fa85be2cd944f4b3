// Four weeks of 200 publishers with bad habits: no post may be lost, and hardly any doubled.
import assert from "node:assert/strict";
import { openReader } from "../dist/index.js";
import { followForWeeks } from "./support/weeks.js";

export async function run(engines, { seed }) {
  for (const { name, create, drop } of engines) {
    const database = await create();
    const { posts, doubled, onlyVersions, ...harm } = await followForWeeks(openReader, {
      database,
      seed,
      count: 200,
      days: 28,
    });
    console.log(`${name}: of ${posts} posts, ${doubled.length} are doubled and ${onlyVersions.length} only a version`);
    assert.deepEqual(harm, { lost: [], movedStars: [], vanished: [] });
    assert(Math.max(doubled.length, onlyVersions.length) < posts / 1000, [...doubled, ...onlyVersions].join("\n"));
    await drop(database);
  }
}
