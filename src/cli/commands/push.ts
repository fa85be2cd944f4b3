import type { Command } from "commander";
import { examples } from "../arguments.js";
import { remark } from "../output.js";
import type { Session } from "../session.js";
import { table } from "../table.js";
import { moment } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("push")
    .description("list the feeds that a WebSub hub or an RSS cloud pushes")
    .addHelpText("after", examples("push"))
    .action(async () => {
      const { subscriptions } = await (await session.reader()).push.status();
      session.print(subscriptions, [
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
}
