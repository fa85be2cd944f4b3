// `godwit show` and `versions`: print one entry as text.
import type { Command } from "commander";
import { htmlToReadable } from "../../formats/html-readable.js";
import type { FullEntry } from "../../reader/types.js";
import { examples, wholeNumber } from "../arguments.js";
import { type Line, styled } from "../output.js";
import type { Session } from "../session.js";
import { terminalWidth, wrap } from "../table.js";
import { moment, size } from "../wording.js";

const READING_WIDTH = 100;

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

  program
    .command("versions")
    .description("print the titles and texts that an entry has had, oldest first")
    .argument("<entry>", "its id", wholeNumber)
    .addHelpText("after", examples("versions 12"))
    .action(async (id: number) => {
      const versions = await (await session.reader()).versions(id);
      session.print(versions, () =>
        versions.flatMap(({ title, url, html, seenAt }, index) => [
          ...(index > 0 ? [""] : []),
          styled("dim", `Version ${index + 1} of ${versions.length}, seen ${moment(seenAt)}`),
          styled("bold", title || "(no title)"),
          ...(url ? [styled("cyan", url)] : []),
          "",
          ...textLines(html),
        ]),
      );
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

/** An entry's HTML as lines of text, wrapped in a terminal. */
function textLines(html: string): string[] {
  const lines = htmlToReadable(html).replaceAll("\t", "    ").split("\n");
  return process.stdout.isTTY ? lines.flatMap((line) => wrap(line, Math.min(terminalWidth(), READING_WIDTH))) : lines;
}
