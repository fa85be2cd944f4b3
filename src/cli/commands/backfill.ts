import type { Command } from "commander";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef, wholeNumber } from "../arguments.js";
import { progressBar } from "../progress.js";
import type { Session } from "../session.js";
import { stopSignal } from "../signals.js";
import { count, countEntries } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("backfill")
    .description("fetch a feed's older entries, as read")
    .argument("<feed>", FEED, feedRef)
    .option("--pages <n>", "at most so many pages of history, up to 1000", wholeNumber, 50)
    .addHelpText("after", examples("backfill 3", "backfill 3 --pages 500"))
    .action(async (feed: FeedRef, { pages }: { pages: number }) => {
      const { articles } = await session.reader();
      const bar = progressBar();
      const result = await articles
        .backfill(feed, {
          pages,
          signal: stopSignal(),
          onProgress: (done) => bar.update(done.pages, pages, countEntries(done.added)),
        })
        .finally(bar.end);
      const added = `Added ${countEntries(result.added)} from ${count(result.pages, "page")}, as read.`;
      session.print(result, [...(result.pages > 0 ? [added] : []), result.message]);
    });
}
