import type { Command } from "commander";
import { htmlToText } from "../../formats/html-line.js";
import { examples, wholeNumber } from "../arguments.js";
import type { Session } from "../session.js";
import { count } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("article")
    .description("fetch an entry's whole article from its page")
    .argument("<entry>", "its id", wholeNumber)
    .addHelpText("after", examples("article 12", "edit 3 --full-text"))
    .action(async (id: number) => {
      const entry = await (await session.reader()).articles.fetch(id);
      const length = count(htmlToText(entry.articleHtml ?? "").length, "character");
      session.print(entry, [`Kept the whole article, of ${length}. Read it with: godwit show ${entry.id}`]);
    });
}
