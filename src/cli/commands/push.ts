import { command } from "../command.js";
import { remark } from "../output.js";
import { print } from "../session.js";
import { table } from "../table.js";
import { moment } from "../wording.js";

command("push", "list the feeds that a WebSub hub or an RSS cloud pushes")
  .examples("push")
  .withReader(async ({ push }) => {
    const { subscriptions } = await push.status();
    print(subscriptions, [
      ...table(subscriptions, [
        { heading: "FEED", text: ({ feedId }) => feedId, right: true },
        { heading: "TITLE", text: ({ feedTitle }) => feedTitle, shrinkTo: 16, most: 40 },
        { heading: "BY", text: ({ kind }) => kind },
        { heading: "STATE", text: ({ state }) => state, style: ({ error }) => (error ? "red" : undefined) },
        { heading: "UNTIL", text: ({ until }) => moment(until), style: () => "dim" },
        { heading: "LAST PUSH", text: ({ lastPushAt }) => moment(lastPushAt), style: () => "dim" },
        { heading: "HUB", text: ({ hub }) => hub, shrinkTo: 20 },
      ]),
      ...subscriptions.flatMap(({ feedId, error }) => (error ? `Feed ${feedId}: ${error}` : [])),
    ]);
    if (subscriptions.length === 0)
      remark(
        "No feed is pushed. That takes godwit serve with GODWIT_PUBLIC_URL, and a feed that names a hub or cloud.",
      );
  });
