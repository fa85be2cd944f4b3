import type { Command } from "commander";
import { examples, wholeNumber } from "../arguments.js";
import { textLines } from "../entry-text.js";
import { styled } from "../output.js";
import type { Session } from "../session.js";
import { moment } from "../wording.js";

export function register(program: Command, session: Session): void {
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
