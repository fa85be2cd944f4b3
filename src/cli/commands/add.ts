import type { Command } from "commander";
import { examples } from "../arguments.js";
import { styled } from "../output.js";
import type { Session } from "../session.js";
import { count, feedName } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("add")
    .description("subscribe to a feed, or to the feed that a page names")
    .argument("<url>", "the feed or page; it may hold a name and password, which are not shown again")
    .option("--title <title>", "your name for it")
    .option("--folder <name>", "put it in this folder")
    .addHelpText("after", examples("add example.org", "add https://example.org/feed.xml --folder News"))
    .action(async (url: string, options: { title?: string; folder?: string }) => {
      const reader = await session.reader();
      const before = await reader.feeds();
      const feed = await reader.subscribe(url, options);
      const known = before.some(({ id }) => id === feed.id);
      session.print(feed, [
        `${known ? "Already subscribed" : "Subscribed"} to ${feedName(feed)}, with ${count(feed.unread, "unread entry", "unread entries")}.`,
        styled("dim", feed.url),
        ...(feed.stoppedBecause ? [styled("yellow", feed.stoppedBecause)] : []),
      ]);
    });
}
