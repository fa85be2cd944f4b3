// `godwit pause`, `resume` and `undo-move`.
import type { Command } from "commander";
import { invalid } from "../../errors.js";
import type { FeedRef } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import type { Session } from "../session.js";
import { feedName } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("resume")
    .description("poll paused or stopped feeds again")
    .argument("[feeds...]", "ids or URLs of subscriptions")
    .option("--all", "every feed that is gone, missing or finished; those that you paused stay so")
    .addHelpText("after", examples("resume 3", "resume 3 4 7", "resume --all"))
    .action(async (named: string[], { all = false }: { all?: boolean }) => {
      if (all === named.length > 0) throw invalid("Name the feeds to resume, or give --all.");
      const feeds = await (await session.reader()).resumeAll(all ? undefined : named.map(feedRef));
      const lines = feeds.map((feed) => `${feedName(feed)} is active, and due at the next refresh.`);
      session.print(named.length === 1 ? feeds[0] : feeds, lines.length > 0 ? lines : ["No feed has ended."]);
    });

  for (const [name, method, description, outcome] of [
    ["pause", "pause", "stop polling a feed, and keep its entries", () => "paused."],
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
