import type { Command } from "commander";
import { examples } from "../arguments.js";
import { noticeHint, noticeLines } from "../notice-text.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("notices")
    .description("list what needs your attention")
    .addHelpText("after", examples("notices", "answer 4 same", "dismiss 5"))
    .action(async () => {
      const notices = await (await session.reader()).notices();
      const lines = notices.flatMap((notice) => ["", ...noticeLines(notice), noticeHint(notice)]);
      session.print(notices, notices.length ? lines.slice(1) : ["Nothing needs your attention."]);
    });
}
