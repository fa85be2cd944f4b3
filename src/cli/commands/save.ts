import type { Command } from "commander";
import { examples } from "../arguments.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("save")
    .description("keep any page's article as a starred entry")
    .argument("<url>", "the page")
    .addHelpText("after", examples("save https://example.org/essay", "entries --starred"))
    .action(async (url: string) => {
      const entry = await (await session.reader()).save(url);
      session.print(entry, [
        entry.html
          ? `Saved “${entry.title}”. Read it with: godwit show ${entry.id}`
          : `Saved only the link to “${entry.title}”, as entry ${entry.id}: the page gave no article. It may need a sign-in or scripts.`,
      ]);
    });
}
