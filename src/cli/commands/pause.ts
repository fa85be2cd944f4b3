import type { Command } from "commander";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("pause")
    .description("stop polling a feed, and keep its entries")
    .argument("<feed>", FEED, feedRef)
    .addHelpText("after", examples("pause 3"))
    .action(async (ref: FeedRef) => {
      const feed = await (await session.reader()).pause(ref);
      session.print(feed, [`${feed.title} (feed ${feed.id}) is paused.`]);
    });
}
