// `godwit pause`, `resume`, `undo-move` and `remove`.
import { invalid } from "../../errors.js";
import type { FeedRef } from "../../reader/types.js";
import { FEED, feedRef } from "../arguments.js";
import { command } from "../command.js";
import { confirm, YES } from "../prompt.js";
import { getReader, print } from "../session.js";
import { feedName } from "../wording.js";

command("resume", "poll paused or stopped feeds again")
  .argument("[feeds...]", "ids or URLs of subscriptions")
  .option("--all", "every feed that is gone, missing or finished; those that you paused stay so")
  .examples("resume 3", "resume 3 4 7", "resume --all")
  .action(async (named: string[], { all = false }: { all?: boolean }) => {
    if (all === named.length > 0) throw invalid("Name the feeds to resume, or give --all.");
    const feeds = await (await getReader()).resumeAll(all ? undefined : named.map(feedRef));
    const lines = feeds.map((feed) => `${feedName(feed)} is active, and due at the next refresh.`);
    print(named.length === 1 ? feeds[0] : feeds, lines.length > 0 ? lines : ["No feed has ended."]);
  });

for (const [name, method, description, outcome] of [
  ["pause", "pause", "stop polling a feed, and keep its entries", () => "paused."],
  ["undo-move", "undoMove", "go back to a feed's address before its last move", (url: string) => `back at ${url}`],
] as const) {
  command(name, description)
    .argument("<feed>", FEED, feedRef)
    .examples(`${name} 3`)
    .withReader(async (reader, ref: FeedRef) => {
      const feed = await reader[method](ref);
      print(feed, [`${feedName(feed)} is ${outcome(feed.url)}`]);
    });
}

command("remove", "unsubscribe, and delete the feed's entries but for the starred and tagged ones")
  .argument("<feed>", FEED, feedRef)
  .option(...YES)
  .examples("remove 3", "remove https://example.org/feed.xml --yes")
  .withReader(async (reader, ref: FeedRef, options: { yes?: boolean }) => {
    const feed = await reader.feed(ref);
    const name = `${feed.title} (${feed.url})`;
    await confirm(options, `This removes ${name} and its entries, but for the starred and tagged ones.`);
    await reader.remove(feed.id);
    print(feed, [`Removed ${name}. Its starred and tagged entries stay.`]);
  });
