// One parser, in a process of its own, so that it pays for collecting its own garbage and no other's.
import { readFileSync } from "node:fs";
import { parseFeed as feedsmith } from "feedsmith";
import RssParser from "rss-parser";
import { parseFeed } from "../../dist/formats/parse.js";
import { answerCalls } from "../support/measure.js";
import { made } from "./made.js";

const parse = {
  godwit: (bytes) => parseFeed(bytes),
  feedsmith: (bytes) => feedsmith(bytes.toString()),
  "rss-parser": (bytes) => new RssParser().parseString(bytes.toString()),
}[process.argv[2]];

let documents = [];

answerCalls({
  /** The files that this parser reads. */
  async accepted(files) {
    const kept = [];
    for (const file of files) {
      try {
        await parse(readFileSync(file));
        kept.push(file);
      } catch {}
    }
    return kept;
  },

  load({ files, shape, size, ascii }) {
    documents = files?.map((file) => readFileSync(file)) ?? [made(shape, size)];
    // Node decodes ASCII thirty times faster than text with one curly quote in it.
    if (ascii) documents = documents.map((bytes) => Buffer.from(bytes.toString().replaceAll("’", "'")));
  },

  /** MB a second of CPU time, over whole passes that take at least a quarter of a second. */
  async speed() {
    const size = documents.reduce((sum, bytes) => sum + bytes.length, 0);
    const start = process.cpuUsage();
    for (let done = 0; ; ) {
      for (const goal = done + 500_000; done < goal; done += size) for (const bytes of documents) await parse(bytes);
      const { user, system } = process.cpuUsage(start);
      if (user + system >= 250_000) return done / (user + system);
    }
  },
});
