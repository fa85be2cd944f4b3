import type { Command } from "commander";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("undo-move")
    .description("go back to a feed's address before its last move")
    .argument("<feed>", FEED, feedRef)
    .addHelpText("after", examples("undo-move 3"))
    .action(async (ref: FeedRef) => {
      const feed = await (await session.reader()).undoMove(ref);
      session.print(feed, [`${feed.title} (feed ${feed.id}) is back at ${feed.url}`]);
    });
}
