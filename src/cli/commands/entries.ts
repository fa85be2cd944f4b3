import type { Command } from "commander";
import { examples } from "../arguments.js";
import { type ListOptions, printEntries, withListOptions } from "../entry-list.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  withListOptions(program.command("entries"))
    .description("list entries, newest first (N is unread, * is starred)")
    .addHelpText("after", examples("entries --unread", "entries --feed 3 --limit 10", "entries --starred --json"))
    .action(async ({ limit, ...filter }: ListOptions) => {
      const reader = await session.reader();
      await printEntries(session, (paging) => reader.entries({ ...filter, ...paging }), limit);
    });
}
