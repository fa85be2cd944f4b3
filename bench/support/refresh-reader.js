// The library in a running process of its own, so that its memory is its own too.
import { openReader } from "../../dist/index.js";
import { answerCalls, cpuSeconds } from "./measure.js";

let reader;

answerCalls({
  async open(database, urls) {
    reader = await openReader({ database });
    await reader.addSubscriptions(urls.map((url) => ({ url })));
  },
  async refresh() {
    let result;
    const seconds = await cpuSeconds(async () => {
      result = await reader.refresh({ all: true });
    });
    return { seconds, added: result.added, failed: result.failed };
  },
  async close() {
    await reader.close();
    return process.resourceUsage().maxRSS / 1024;
  },
});
