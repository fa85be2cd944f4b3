import type { Command } from "commander";
import { parseDuration } from "../../duration.js";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import type { Session } from "../session.js";
import { countEntries } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("prune")
    .description("delete old entries that are read, and neither starred nor tagged")
    .requiredOption("--older-than <time>", "their least age, such as 90d", (text) => parseDuration(text))
    .option("--feed <feed>", `only this feed: ${FEED}`, feedRef)
    .addHelpText("after", examples("prune --older-than 90d", "prune --older-than 2w --feed 3"))
    .action(async (options: { olderThan: number; feed?: FeedRef }) => {
      const pruned = await (await session.reader()).prune(options);
      session.print({ pruned }, [`Deleted ${countEntries(pruned)}. Unread, starred and tagged entries stay.`]);
    });
}
