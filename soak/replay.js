// Serves real feeds as if their entries had come a few at a time, and expects what the whole document gives.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HOUR } from "../dist/duration.js";
import { openReader } from "../dist/index.js";
import { listen } from "./support/world.js";

const MOST_ENTRIES = 60;
const ENTRY = /<(item|entry)[\s>].*?<\/\1>/gs;

/** The number of a document's entries, and a function that gives the document with only some of them. */
function takeApart(bytes) {
  // Latin-1 keeps each byte as it is, whatever the encoding.
  const text = bytes.toString("latin1");
  if (text.trimStart().startsWith("{")) {
    const feed = JSON.parse(text);
    const join = (from, to) => Buffer.from(JSON.stringify({ ...feed, items: feed.items.slice(from, to) }), "latin1");
    return { count: feed.items?.length ?? 0, join };
  }
  function join(from, to) {
    let place = -1;
    return Buffer.from(
      text.replace(ENTRY, (entry) => (++place >= from && place < to ? entry : "")),
      "latin1",
    );
  }
  return { count: text.match(ENTRY)?.length ?? 0, join };
}

export async function run([engine], { corpus }) {
  if (!existsSync(corpus)) return console.log("Skipped: give a folder of feeds as --corpus.");
  const bodies = new Map();
  const site = await listen(1, (request, response) =>
    response.writeHead(bodies.has(request.url) ? 200 : 404).end(bodies.get(request.url)),
  );
  let [now, served, total] = [Date.now(), 0, 0];
  // Real feeds name real hosts, and no name is known here.
  const resolve = async (name) => Promise.reject(Object.assign(new Error(name), { code: "ENOTFOUND" }));
  const reader = await openReader({
    database: await engine.create(),
    now: () => new Date(now),
    http: { resolve, env: {} },
  });

  /** What a subscription has after these answers. */
  async function follow([first, ...later]) {
    bodies.set(`/${++served}`, first);
    const { id } = await reader.subscribe(site.url(served));
    for (const body of later) {
      bodies.set(`/${served}`, body);
      now += HOUR;
      await reader.resume(id);
      await reader.refresh({ feeds: [id] });
    }
    const { items } = await reader.entries({ feed: id, limit: 1000 });
    const wordings = [];
    for (const { id, title, excerpt, published } of items) {
      const wording = title || `${excerpt} ${published}`;
      const versions = (await reader.versions(id)).slice(0, -1);
      // A document may list one story twice under one id, and apart those are an edit.
      wordings.push(...versions.map((version) => version.title || wording), wording);
    }
    await reader.remove(id);
    return { count: items.length, wordings: [...new Set(wordings)].sort().join() };
  }

  const faults = [];
  for (const name of readdirSync(corpus).filter((name) => name !== "expected.json")) {
    const document = takeApart(readFileSync(join(corpus, name)));
    const count = Math.min(document.count, MOST_ENTRIES);
    if (count < 2) continue;
    const whole = await follow([document.join(0, count)]);
    for (const [step, listed] of [
      [1, 1],
      [1, 5],
      [3, 3],
      [2, count],
    ]) {
      const answers = [];
      for (let from = count - step; from > -step; from -= step)
        answers.push(document.join(Math.max(from, 0), Math.min(from + listed, count)));
      const stored = await follow(answers);
      total += whole.count;
      if (stored.count > whole.count || stored.wordings !== whole.wordings)
        faults.push(`${name}, ${step} at a time of ${listed}: ${stored.count} for ${whole.count}`);
    }
  }
  await reader.close();
  site.close();
  console.log(`${total} entries replayed`);
  assert.deepEqual(faults, []);
}
