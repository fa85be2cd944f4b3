import type { Command } from "commander";
import type { Subscription } from "../../reader/types.js";
import { examples } from "../arguments.js";
import { type Line, remark, withoutPasswords } from "../output.js";
import type { Session } from "../session.js";
import { labelled, table } from "../table.js";
import { feedName } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("feeds")
    .description("list subscriptions, and why any has stopped")
    .addHelpText("after", examples("feeds", "feeds --json"))
    .action(async () => {
      const feeds = await (await session.reader()).feeds();
      session.print(feeds, () => lines(feeds));
      if (!feeds.length && !session.json)
        remark(`No subscriptions yet in ${withoutPasswords(session.database())}. Try: godwit add example.org`);
    });
}

const trouble = (feed: Subscription) => feed.stoppedBecause ?? feed.lastError;

function lines(feeds: Subscription[]): Line[] {
  const rows = table(feeds, [
    { heading: "ID", text: ({ id }) => id, right: true },
    { heading: "UNREAD", text: ({ unread }) => unread, right: true },
    {
      heading: "STATUS",
      text: ({ status, lastError }) => (status === "active" && lastError ? "failing" : status),
      style: (feed) => (feed.status === "active" && !feed.lastError ? "green" : "yellow"),
    },
    { heading: "FOLDER", text: ({ folder }) => folder, style: () => "cyan", shrinkTo: 8, most: 24 },
    { heading: "TITLE", text: ({ title }) => title, shrinkTo: 20 },
    { heading: "URL", text: ({ url }) => url, style: () => "dim", shrinkTo: 16 },
  ]);
  // Below the table, where a reason is never cut.
  const reasons = feeds
    .filter(trouble)
    .flatMap((feed) => labelled("yellow", `${feedName(feed)}: `, trouble(feed) ?? ""));
  return reasons.length ? [...rows, "", ...reasons] : rows;
}
