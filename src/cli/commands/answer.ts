import type { Command } from "commander";
import { Argument } from "commander";
import type { NoticeAnswer } from "../../reader/types.js";
import { examples, wholeNumber } from "../arguments.js";
import { ANSWERS, answerLines, describeAnswer } from "../notice-text.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("answer")
    .description("say what to do when an address leads to a different feed")
    .argument("<notice>", "the id of a different-feed notice", wholeNumber)
    .addArgument(new Argument("<answer>").choices(Object.keys(ANSWERS)))
    .addHelpText("after", ["", "Answers:", ...answerLines(), examples("answer 4 same")].join("\n"))
    .action(async (id: number, answer: NoticeAnswer) => {
      const feed = await (await session.reader()).answer(id, answer);
      session.print(feed, [describeAnswer(answer, feed)]);
    });
}
