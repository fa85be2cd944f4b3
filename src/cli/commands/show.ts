// `godwit show` and `versions`: print one entry as text.
import { htmlToReadable } from "../../formats/html-readable.js";
import type { FullEntry } from "../../reader/types.js";
import { wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { type Line, styled } from "../output.js";
import { print } from "../session.js";
import { terminalWidth, wrap } from "../table.js";
import { moment, size } from "../wording.js";

const READING_WIDTH = 100;
const EDITED = {
  shown: "Edited by the publisher.",
  withheld: "The publisher has rewritten it. This is the text that you kept.",
};

command("show", "print one entry")
  .argument("<entry>", "its id", wholeNumber)
  .option("--mark-read", "also mark it read")
  .examples("show 12", "show 12 --mark-read | less")
  .withReader(async (reader, id: number, { markRead }: { markRead?: boolean }) => {
    if (markRead) await reader.mark("read", [id]);
    const entry = await reader.entry(id);
    print(entry, () => lines(entry));
  });

command("versions", "print the titles and texts that an entry has had, oldest first")
  .argument("<entry>", "its id", wholeNumber)
  .examples("versions 12")
  .withReader(async (reader, id: number) => {
    const versions = await reader.versions(id);
    print(versions, () =>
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
    ...(entry.edited ? [`${EDITED[entry.edited]} To compare: godwit versions ${entry.id}`] : []),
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
