import type { Command } from "commander";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import type { Session } from "../session.js";
import { feedName } from "../wording.js";

/** `pause`, and the commands that likewise take a feed and nothing else. */
export function register(program: Command, session: Session): void {
  for (const [name, method, description, outcome] of [
    ["pause", "pause", "stop polling a feed, and keep its entries", () => "paused."],
    ["resume", "resume", "poll a paused or stopped feed again", () => "active, and due at the next refresh."],
    ["undo-move", "undoMove", "go back to a feed's address before its last move", (url: string) => `back at ${url}`],
  ] as const) {
    program
      .command(name)
      .description(description)
      .argument("<feed>", FEED, feedRef)
      .addHelpText("after", examples(`${name} 3`))
      .action(async (ref: FeedRef) => {
        const feed = await (await session.reader())[method](ref);
        session.print(feed, [`${feedName(feed)} is ${outcome(feed.url)}`]);
      });
  }
}
