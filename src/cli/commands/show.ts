import type { Command } from "commander";
import type { FullEntry } from "../../reader/types.js";
import { examples, wholeNumber } from "../arguments.js";
import { textLines } from "../entry-text.js";
import { type Line, styled } from "../output.js";
import type { Session } from "../session.js";
import { moment, size } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("show")
    .description("print one entry")
    .argument("<entry>", "its id", wholeNumber)
    .option("--mark-read", "also mark it read")
    .addHelpText("after", examples("show 12", "show 12 --mark-read | less"))
    .action(async (id: number, { markRead }: { markRead?: boolean }) => {
      const reader = await session.reader();
      if (markRead) await reader.mark("read", [id]);
      const entry = await reader.entry(id);
      session.print(entry, () => lines(entry));
    });
}

function lines(entry: FullEntry): Line[] {
  const byline = [...new Set([entry.feedTitle, entry.author]), moment(entry.published), entry.starred && "starred"];
  const attachments = entry.attachments.map(({ url, type, length }) => {
    return ["Attached:", url, type, length && size(length)].filter(Boolean).join(" ");
  });
  if (entry.commentsUrl) attachments.push(`Comments: ${entry.commentsUrl}`);
  return [
    styled("bold", entry.title || "(no title)"),
    styled("dim", byline.filter(Boolean).join(" · ")),
    ...(entry.url ? [styled("cyan", entry.url)] : []),
    ...(entry.tags.length ? [`Tags: ${entry.tags.join(", ")}`] : []),
    ...entry.alsoIn.map(({ id, feedTitle }) => `Also in ${feedTitle}, as entry ${id}`),
    "",
    ...textLines(entry.articleHtml ?? entry.html),
    ...(attachments.length ? ["", ...attachments] : []),
  ];
}
