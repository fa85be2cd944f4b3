import type { Command } from "commander";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import { confirm, YES } from "../prompt.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("remove")
    .description("unsubscribe, and delete the feed's entries but for the starred and tagged ones")
    .argument("<feed>", FEED, feedRef)
    .option(...YES)
    .addHelpText("after", examples("remove 3", "remove https://example.org/feed.xml --yes"))
    .action(async (ref: FeedRef, { yes }: { yes?: boolean }) => {
      const reader = await session.reader();
      const feed = await reader.feed(ref);
      if (session.interactive && !yes)
        await confirm(`This removes ${feed.title} (${feed.url}) and its entries, but for the starred and tagged ones.`);
      await reader.remove(feed.id);
      session.print(feed, [`Removed ${feed.title} (${feed.url}). Its starred and tagged entries stay.`]);
    });
}
