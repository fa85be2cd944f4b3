import type { Command } from "commander";
import type { Reader } from "../../reader/reader.js";
import type { Notice, NoticeAnswer } from "../../reader/types.js";
import { examples, feedRef } from "../arguments.js";
import { ANSWERS, answerLines, describeAnswer, noticeHint, noticeLines } from "../notice-text.js";
import { remark, write } from "../output.js";
import { describeRefresh, failureLines, refreshWithProgress } from "../polling.js";
import { choose } from "../prompt.js";
import type { Session } from "../session.js";

export function register(program: Command, session: Session): void {
  program
    .command("refresh")
    .description("poll the feeds that are due")
    .argument("[feeds...]", "ids or URLs of subscriptions to poll now, due or not")
    .option("--all", "poll every active feed now")
    .addHelpText("after", examples("refresh", "refresh --all", "refresh 3 https://example.org/feed.xml"))
    .action(async (named: string[], { all }: { all?: boolean }) => {
      const reader = await session.reader();
      const feeds = await Promise.all(named.map((feed) => reader.feed(feedRef(feed))));
      for (const { id, title, status } of feeds) {
        if (status !== "active") remark(`${title} is ${status}, so it is not polled. See: godwit history ${id}`);
      }
      const which = all || !feeds.length ? { all } : { feeds: feeds.map(({ id }) => id) };
      const { result } = await refreshWithProgress(reader, which);
      const idle = !(result.polled || result.waiting || result.offline || all || feeds.length || process.exitCode);
      session.print(result, [
        ...(result.offline ? [] : result.failures.flatMap(failureLines)),
        idle ? "No feed is due. --all polls them anyway." : describeRefresh(result),
      ]);
      if (session.json) return;
      for (const notice of result.notices) {
        write(["", ...noticeLines(notice)]);
        const asks = notice.kind === "different-feed" && session.interactive && !process.exitCode;
        if (!(asks && (await ask(reader, notice)))) write([noticeHint(notice)]);
      }
    });
}

/** Whether the user answered. */
async function ask(reader: Reader, notice: Notice): Promise<boolean> {
  write(answerLines());
  const answer = await choose("same, new or stay? (Enter to decide later)", Object.keys(ANSWERS) as NoticeAnswer[]);
  if (answer) write([describeAnswer(answer, await reader.answer(notice.id, answer))]);
  return answer !== undefined;
}
