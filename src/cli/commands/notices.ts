import { Argument, type Command } from "commander";
import { invalid } from "../../errors.js";
import type { NoticeAnswer } from "../../reader/types.js";
import { examples, wholeNumber } from "../arguments.js";
import { ANSWERS, answerLines, describeAnswer, noticeHint, noticeLines, OFFER_ANSWERS } from "../notice-text.js";
import type { Session } from "../session.js";
import { count } from "../wording.js";

const answers = { ...ANSWERS, ...OFFER_ANSWERS };

export function register(program: Command, session: Session): void {
  program
    .command("notices")
    .description("list what needs your attention")
    .addHelpText("after", examples("notices", "answer 4 same", "dismiss 5"))
    .action(async () => {
      const notices = await (await session.reader()).notices();
      // Questions go last, where a long list does not scroll them away.
      const lines = notices
        .toSorted((a, b) => Number(!b.question) - Number(!a.question))
        .flatMap((notice) => ["", ...noticeLines(notice), noticeHint(notice)]);
      session.print(notices, notices.length ? lines.slice(1) : ["Nothing needs your attention."]);
    });

  program
    .command("answer")
    .description("answer a notice's question, or take its offer")
    .argument("<notice>", "the notice's id", wholeNumber)
    .addArgument(new Argument("<answer>").choices(Object.keys(answers)))
    .addHelpText(
      "after",
      ["", "Answers:", ...answerLines(answers), examples("answer 4 same", "answer 5 page")].join("\n"),
    )
    .action(async (id: number, answer: NoticeAnswer) => {
      const feed = await (await session.reader()).answer(id, answer);
      session.print(feed, [describeAnswer(answer, feed)]);
    });

  program
    .command("dismiss")
    .description("put away notices that ask nothing")
    .argument("[notices...]", "their ids")
    .option("--all", "all but the questions")
    .addHelpText("after", examples("dismiss 5", "dismiss --all"))
    .action(async (named: string[], { all = false }: { all?: boolean }) => {
      if (all === named.length > 0) throw invalid("Say which notices to dismiss: either their ids, or --all.");
      const reader = await session.reader();
      const dismissed = all
        ? (await reader.notices()).filter(({ question }) => !question).map(({ id }) => id)
        : [...new Set(named.map(wholeNumber))];
      for (const id of dismissed) await reader.dismiss(id);
      session.print({ dismissed }, [`Dismissed ${count(dismissed.length, "notice")}.`]);
    });
}
