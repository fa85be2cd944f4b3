import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { createMemoryBudget } from "../../src/reader/refresh/memory-budget.js";
import { feedServer, rss } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

test("the outcomes of a refresh do not keep its documents in memory", async () => {
  const [{ reader }, server] = await Promise.all([testReader(), feedServer()]);
  const body = Buffer.from(rss(["A"], { title: "A title that is long enough", extra: " ".repeat(900_000) }));
  await reader.addSubscriptions(Array.from({ length: 60 }, (_, n) => ({ url: server.set(`/${n}`, body) })));
  const outcomes = [];
  await reader.refresh({ onProgress: ({ outcome }) => outcomes.push(outcome) });
  const heap = () => collect() ?? process.memoryUsage().heapUsed;
  const withOutcomes = heap();
  expect(outcomes.splice(0).length).toBe(60);
  expect(withOutcomes - heap()).toBeLessThan(5e6);
});

test("documents get their turn in order, as far as there is room", async () => {
  const budget = createMemoryBudget();
  const admitted = [];
  const [first, ...others] = [900_000, 900_000, 900_000, 900_000, 240_000].map((size, index) => {
    const turn = budget.reservation();
    turn.take(size).then(() => admitted.push(index));
    return turn;
  });
  await new Promise(setImmediate);
  expect(admitted).toEqual([0, 1, 2]);
  first.release();
  await new Promise(setImmediate);
  expect(admitted).toEqual([0, 1, 2, 3, 4]);
  for (const other of others) other.release();
  await budget.reservation().take(2_800_000);
});
