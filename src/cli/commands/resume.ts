import type { Command } from "commander";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("resume")
    .description("poll a paused or stopped feed again")
    .argument("<feed>", FEED, feedRef)
    .addHelpText("after", examples("resume 3"))
    .action(async (ref: FeedRef) => {
      const feed = await (await session.reader()).resume(ref);
      session.print(feed, [`${feed.title} (feed ${feed.id}) is active, and due at the next refresh.`]);
    });
}
