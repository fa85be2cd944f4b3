// `godwit entries` and `search`.
import type { Command } from "commander";
import { examples } from "../arguments.js";
import { type ListOptions, printEntries, withListOptions } from "../entry-list.js";
import { remark } from "../output.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  withListOptions(program.command("entries"))
    .description("list entries, newest first (N is unread, * is starred)")
    .addHelpText("after", examples("entries --unread", "entries --feed 3 --limit 10", "entries --starred --json"))
    .action((options: ListOptions) => printEntries(session, options, (reader, which) => reader.entries(which)));

  withListOptions(program.command("search"))
    .description("find entries by their full text")
    .argument("<query...>", 'words, "a phrase", word*, title:/pattern/, url:, tag:, or -word to leave entries out')
    // So that -word is part of the query.
    .allowUnknownOption()
    .addHelpText("after", examples("search bird migration", `search '"arctic tern"' -puffin --unread`))
    .action(async (words: string[], options: ListOptions) => {
      await printEntries(session, options, (reader, which) => reader.search(words.join(" "), which));
      const dashed = words.find((word) => /^--\w/.test(word));
      for (const warning of await (await session.reader()).queries.warnings(words.join(" "))) remark(warning);
      if (dashed) remark(`${dashed} is not an option, so it was searched for. See: godwit help search`);
    });
}
