import type { FeedRef } from "../../reader/types.js";
import { FEED, feedRef, wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { progressBar } from "../progress.js";
import { print } from "../session.js";
import { stopSignal } from "../signals.js";
import { count, countEntries } from "../wording.js";

command("backfill", "fetch a feed's older entries, as read")
  .argument("<feed>", FEED, feedRef)
  .option("--pages <n>", "at most so many pages of history, up to 1000", wholeNumber, 50)
  .examples("backfill 3", "backfill 3 --pages 500")
  .withReader(async (reader, feed: FeedRef, { pages }: { pages: number }) => {
    const bar = progressBar();
    const result = await reader.articles
      .backfill(feed, {
        pages,
        signal: stopSignal(),
        onProgress: (done) => bar.update(done.pages, pages, countEntries(done.added)),
      })
      .finally(bar.end);
    const added = `Added ${countEntries(result.added)} from ${count(result.pages, "page")}, as read.`;
    print(result, [...(result.pages > 0 ? [added] : []), result.message]);
  });
