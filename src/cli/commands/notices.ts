import { Argument } from "commander";
import { invalid } from "../../errors.js";
import type { NoticeAnswer } from "../../reader/types.js";
import { wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { ANSWERS, answerLines, describeAnswer, noticeHint, noticeLines, OFFER_ANSWERS } from "../notice-text.js";
import { getReader, print } from "../session.js";
import { count } from "../wording.js";

const answers = { ...ANSWERS, ...OFFER_ANSWERS };

command("notices", "list what needs your attention")
  .examples("notices", "answer 4 same", "dismiss 5")
  .withReader(async (reader) => {
    const notices = await reader.notices();
    // Questions go last, where a long list does not scroll them away.
    const lines = notices
      .toSorted((a, b) => Number(!b.question) - Number(!a.question))
      .flatMap((notice) => ["", ...noticeLines(notice), noticeHint(notice)]);
    print(notices, notices.length ? lines.slice(1) : ["Nothing needs your attention."]);
  });

command("answer", "answer a notice's question, or take its offer")
  .argument("<notice>", "the notice's id", wholeNumber)
  .addArgument(new Argument("<answer>").choices(Object.keys(answers)))
  .addHelpText("after", ["", "Answers:", ...answerLines(answers)].join("\n"))
  .examples("answer 4 same", "answer 5 page")
  .withReader(async (reader, id: number, answer: NoticeAnswer) => {
    const feed = await reader.answer(id, answer);
    print(feed, [describeAnswer(answer, feed)]);
  });

command("dismiss", "put away notices that ask nothing")
  .argument("[notices...]", "their ids")
  .option("--all", "all but the questions")
  .examples("dismiss 5", "dismiss --all")
  .action(async (named: string[], { all = false }: { all?: boolean }) => {
    if (all === named.length > 0) throw invalid("Say which notices to dismiss: either their ids, or --all.");
    const reader = await getReader();
    const dismissed = all
      ? (await reader.notices()).filter(({ question }) => !question).map(({ id }) => id)
      : [...new Set(named.map(wholeNumber))];
    for (const id of dismissed) await reader.dismiss(id);
    print({ dismissed }, [`Dismissed ${count(dismissed.length, "notice")}.`]);
  });
