// The CPU time that feedsmith needs, warm, only to parse the feeds of the refresh workload.
import { parseFeed } from "feedsmith";
import { answerCalls, cpuSeconds } from "./measure.js";
import { refreshFeed } from "./text.js";

answerCalls({
  async seconds(seed, feeds) {
    const documents = Array.from({ length: Math.min(feeds, 1000) }, (_, n) => Buffer.from(refreshFeed(seed, n, 0)));
    const parseAll = () => cpuSeconds(() => documents.map((bytes) => parseFeed(bytes.toString()).format));
    return (Math.min(await parseAll(), await parseAll(), await parseAll()) * feeds) / documents.length;
  },
});
