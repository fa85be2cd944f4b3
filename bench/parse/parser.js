// One parser, in a process of its own, so that it pays for collecting its own garbage and no other's.
import { readFileSync } from "node:fs";
import { answerCalls } from "../support/measure.js";
import { made } from "./made.js";

const parse = await {
  godwit: async () => (await import("../../dist/formats/index.js")).parseFeed,
  async feedsmith() {
    const { parseFeed } = await import("feedsmith");
    return (bytes) => parseFeed(bytes.toString());
  },
  async "rss-parser"() {
    const { default: Parser } = await import("rss-parser");
    return (bytes) => new Parser().parseString(bytes.toString());
  },
}[process.argv[2]]();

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
    // One curly quote changes how Node decodes and holds a whole document.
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
