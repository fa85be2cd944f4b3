import type { Command } from "commander";
import { MINUTE, parseDuration } from "../../duration.js";
import { invalid } from "../../errors.js";
import type { FeedRef, SubscriptionChanges } from "../../reader/types.js";
import { examples, FEED, feedRef } from "../arguments.js";
import { failureLines } from "../polling.js";
import type { Session } from "../session.js";
import { feedName } from "../wording.js";

type Options = Omit<SubscriptionChanges, "interval"> & { interval?: string };

const minutes = (text: string) => (text === "auto" ? null : Math.round(parseDuration(text, "m") / MINUTE));

export function register(program: Command, session: Session): void {
  program
    .command("edit")
    .description("change a subscription")
    .argument("<feed>", FEED, feedRef)
    .option("--title <title>", `your name for it; "" goes back to the publisher's`)
    .option("--folder <name>", 'its folder; "" for none')
    .option("--url <url>", "a new address, which is polled at once; entries and marks stay")
    .option("--interval <time>", 'the time between polls, such as 90m or 1d; "auto" lets Godwit choose')
    .option("--full-text", "fetch each new entry's whole article")
    .option("--no-full-text", "keep to what the feed carries")
    .option("--shareable", "let its entries appear in feeds that you publish")
    .option("--no-shareable", "keep its entries out of them")
    .addHelpText("after", examples('edit 3 --title "Bird news" --folder Nature', "edit 3 --interval 2h"))
    .action(async (ref: FeedRef, options: Options) => {
      if (!Object.keys(options).length) throw invalid("Say what to change, such as --title, --folder or --url.");
      const { interval, ...rest } = options;
      const changes: SubscriptionChanges = rest;
      if (interval !== undefined) changes.interval = minutes(interval);
      if (changes.title === "") changes.title = null;
      if (changes.folder === "") changes.folder = null;
      const reader = await session.reader();
      const { id } = await reader.edit(ref, changes);
      const failures = changes.url === undefined ? [] : (await reader.refresh({ feeds: [id] })).failures;
      const feed = await reader.feed(id);
      session.print(feed, [`Changed ${feedName(feed)}.`, ...failures.flatMap(failureLines)]);
    });
}
