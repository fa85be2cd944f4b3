import type { Subscription } from "../../reader/types.js";
import { command } from "../command.js";
import { type Line, remark, withoutPasswords } from "../output.js";
import { database, globalOptions, print } from "../session.js";
import { labelled, table } from "../table.js";
import { feedName } from "../wording.js";

command("feeds", "list subscriptions, and why any has stopped")
  .examples("feeds", "feeds --json")
  .withReader(async (reader) => {
    const feeds = await reader.feeds();
    print(feeds, () => lines(feeds));
    if (!feeds.length && !globalOptions.json)
      remark(`No subscriptions yet in ${withoutPasswords(database())}. Try: godwit add example.org`);
  });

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
