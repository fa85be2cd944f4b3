import type { Command } from "commander";
import { examples } from "../arguments.js";
import { type ListOptions, printEntries, withListOptions } from "../entry-list.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  withListOptions(program.command("search"))
    .description("find entries by their full text")
    .argument("<query...>", 'words, "a phrase", or -word to leave entries out')
    // So that -word is part of the query.
    .allowUnknownOption()
    .addHelpText("after", examples("search bird migration", `search '"arctic tern"' -puffin --unread`))
    .action(async (words: string[], { limit, ...filter }: ListOptions) => {
      const reader = await session.reader();
      await printEntries(session, (paging) => reader.search(words.join(" "), { ...filter, ...paging }), limit);
    });
}
