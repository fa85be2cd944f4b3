import type { FeedRef, Subscription } from "../../reader/types.js";
import { FEED, feedRef } from "../arguments.js";
import { command } from "../command.js";
import { type Line, styled } from "../output.js";
import { print } from "../session.js";
import { table } from "../table.js";
import { moment } from "../wording.js";

command("history", "show a feed's moves and endings, and why its next poll is when it is")
  .argument("<feed>", FEED, feedRef)
  .examples("history 3")
  .withReader(async (reader, ref: FeedRef) => {
    const feed = await reader.feed(ref);
    const history = await reader.history(feed.id);
    print({ ...feed, history }, [
      [styled("bold", feed.title), ` (feed ${feed.id}) ${feed.url}`],
      "",
      ...table(
        history,
        [
          { heading: "WHEN", text: ({ at }) => moment(at), style: () => "dim" },
          { heading: "WHAT", text: ({ kind }) => kind, style: () => "cyan" },
          { heading: "", text: ({ message }) => message },
        ],
        Infinity,
      ),
      "",
      ...(feed.login === null ? [] : [`Login: ${feed.login}`]),
      ...(feed.headers.length > 0 ? [`Headers of its own: ${feed.headers.join(", ")}`] : []),
      ...polls(feed),
      ...(history.some(({ undoable }) => undoable) ? [`To undo the last move: godwit undo-move ${feed.id}`] : []),
    ]);
  });

function polls(feed: Subscription): Line[] {
  const answer = feed.lastError ?? (feed.lastHttpStatus ? `HTTP ${feed.lastHttpStatus}` : "");
  const next = feed.nextPollAt && feed.nextPollAt > new Date() ? moment(feed.nextPollAt) : "due now";
  return [
    feed.lastPollAt ? `Last poll: ${moment(feed.lastPollAt)}. ${answer}` : "Last poll: none yet.",
    feed.status === "active"
      ? `Next poll: ${next}. ${feed.nextPollReason ?? ""}`
      : `Next poll: none, as it is ${feed.status}. ${feed.stoppedBecause ?? ""}`,
  ].map((line) => line.trimEnd());
}
