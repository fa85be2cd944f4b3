import type { Command } from "commander";
import { examples, writeOutput } from "../arguments.js";
import type { Session } from "../session.js";
import { count } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("export")
    .description("write your subscriptions and folders as OPML, without passwords")
    .argument("[file]", "where to write; - is standard output", "-")
    .addHelpText("after", examples("export > subscriptions.opml", "export subscriptions.opml"))
    .action(async (file: string) => {
      const reader = await session.reader();
      const feeds = await reader.feeds();
      const opml = await reader.exportOpml();
      const counts = { feeds: feeds.length, folders: new Set(feeds.flatMap(({ folder }) => folder ?? [])).size };
      if (file === "-") return session.printDocument({ ...counts, opml }, opml, "xml");
      // A paid feed carries its secret in its URL.
      await writeOutput(file, opml, 0o600);
      session.print(counts, [`Wrote ${count(counts.feeds, "feed")} to ${file}.`]);
    });
}
