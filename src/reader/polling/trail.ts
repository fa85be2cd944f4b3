import { MAX_HOPS } from "../../lifecycle/moves.js";
import { announcedBy } from "../../lifecycle/plan.js";
import type { Answer, Memory } from "../../lifecycle/types.js";
import type { Context } from "../context.js";
import { type Asked, ask, onwardUrl, type Question } from "./ask.js";

/** The answer at an address, then those at the new addresses that whole feeds name (`itunes:new-feed-url`). */
export async function followTrail(context: Context, question: Question, memory: Memory): Promise<[Asked, ...Answer[]]> {
  const first = await ask(context, question);
  const onward: Answer[] = [];
  let last: Answer = first;
  for (;;) {
    const visited = [question.url, ...last.hops.map(({ to }) => to)];
    const unchanged = last === first && last.kind !== "failure" && last.kind !== "ended";
    const named =
      last.kind === "feed" ? announcedBy(last.feed, [last.url]) : unchanged ? memory.announcedUrl : undefined;
    const url = named && onwardUrl(named);
    if (!url || url === last.url || memory.refusedUrls?.includes(url)) return [first, ...onward];
    // A loop moves nothing.
    if (visited.includes(url) || last.hops.length >= MAX_HOPS) return [first];
    const hops = [...last.hops, { to: url, permanent: true, by: "named by the feed" }];
    const { credentials, signal, turn } = question;
    const next = await ask(context, { url, allowPrivate: last.private, credentials, signal, turn, hops });
    // Many feeds name an address that merely redirects back to them.
    if (next.url === last.url) return [first, ...onward];
    onward.push(next);
    last = next;
  }
}
