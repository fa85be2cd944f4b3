import type { Command } from "commander";
import { examples } from "../arguments.js";
import { type AccessOptions, readAccess, withAccessOptions } from "../feed-options.js";
import { styled } from "../output.js";
import type { Session } from "../session.js";
import { count, feedName } from "../wording.js";

export function register(program: Command, session: Session): void {
  withAccessOptions(program.command("add"))
    .description("subscribe to a feed, or to the feed that a page names")
    .argument("<url>", "the feed or page; it may hold a name and password, which are not shown again")
    .option("--title <title>", "your name for it")
    .option("--folder <name>", "put it in this folder")
    .addHelpText(
      "after",
      examples(
        "add example.org",
        "add https://example.org/feed.xml --folder News",
        "add https://example.org/paid.xml --login ann",
      ),
    )
    .action(async (url: string, { title, folder, ...access }: { title?: string; folder?: string } & AccessOptions) => {
      const options = { title, folder, ...(await readAccess(access)) };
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
