import type { Reader } from "../../reader/reader.js";
import type { Notice, NoticeAnswer } from "../../reader/types.js";
import { feedRef } from "../arguments.js";
import { command } from "../command.js";
import { ANSWERS, answerLines, describeAnswer, noticeHint, noticeLines } from "../notice-text.js";
import { remark, write } from "../output.js";
import { describeRefresh, failureLines, refreshWithProgress } from "../polling.js";
import { choose } from "../prompt.js";
import { globalOptions, isInteractive, print } from "../session.js";

command("refresh", "poll the feeds that are due")
  .argument("[feeds...]", "ids or URLs of subscriptions to poll now, due or not")
  .option("--all", "poll every active feed now")
  .examples("refresh", "refresh --all", "refresh 3 https://example.org/feed.xml")
  .withReader(async (reader, named: string[], { all }: { all?: boolean }) => {
    const feeds = await Promise.all(named.map((feed) => reader.feed(feedRef(feed))));
    for (const { id, title, status } of feeds) {
      if (status !== "active") remark(`${title} is ${status}, so it is not polled. See: godwit history ${id}`);
    }
    const which = all || !feeds.length ? { all } : { feeds: feeds.map(({ id }) => id) };
    const { result } = await refreshWithProgress(reader, which);
    const idle = !(result.polled || result.waiting || result.offline || all || feeds.length || process.exitCode);
    print(result, [
      ...(result.offline ? [] : result.failures.flatMap(failureLines)),
      idle ? "No feed is due. --all polls them anyway." : describeRefresh(result),
    ]);
    if (globalOptions.json) return;
    for (const notice of result.notices) {
      write(["", ...noticeLines(notice)]);
      const asks = notice.kind === "different-feed" && isInteractive() && !process.exitCode;
      if (!(asks && (await ask(reader, notice)))) write([noticeHint(notice)]);
    }
  });

/** Whether the user answered. */
async function ask(reader: Reader, notice: Notice): Promise<boolean> {
  write(answerLines());
  const answer = await choose("same, new or stay? (Enter to decide later)", Object.keys(ANSWERS) as NoticeAnswer[]);
  if (answer) write([describeAnswer(answer, await reader.answer(notice.id, answer))]);
  return answer !== undefined;
}
