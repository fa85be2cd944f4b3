import type { Command } from "commander";
import { examples, wholeNumber } from "../arguments.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("dismiss")
    .description("put away a notice that asks nothing")
    .argument("<notice>", "its id", wholeNumber)
    .addHelpText("after", examples("dismiss 5"))
    .action(async (id: number) => {
      await (await session.reader()).dismiss(id);
      session.print({ dismissed: id }, [`Dismissed notice ${id}.`]);
    });
}
