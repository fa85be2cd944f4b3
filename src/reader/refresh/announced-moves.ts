import { MAX_HOPS } from "../../lifecycle/moves.js";
import { announcedBy } from "../../lifecycle/plan.js";
import type { Answer, Memory } from "../../lifecycle/types.js";
import type { Context } from "../context.js";
import { watchPauses } from "../polling/pauses.js";
import { type Asked, ask, failure, onwardUrl, type Question } from "./fetch-feed.js";

/** The answer at an address, then those at the new addresses that whole feeds name (`itunes:new-feed-url`). */
export async function followTrail(context: Context, question: Question, memory: Memory): Promise<[Asked, ...Answer[]]> {
  const first = await ask(context, question);
  const onward: Answer[] = [];
  let last: Answer = first;
  // The addresses that are known to lead to the last answer.
  let leadHere = [question.url, ...first.hops.map(({ to }) => to)];
  for (;;) {
    const unchanged = last === first && last.kind !== "failure" && last.kind !== "ended";
    const named = last.kind === "feed" ? announcedBy(last.feed, []) : unchanged ? memory.announcedUrl : undefined;
    const url = named && onwardUrl(named);
    if (!url || memory.refusedUrls?.includes(url)) break;
    if (leadHere.includes(url)) {
      forgetName(last);
      break;
    }
    if (url === question.url || last.hops.some(({ to }) => to === url) || last.hops.length >= MAX_HOPS) {
      const loop = failure("bad-redirect", "The addresses that it names go round in a loop.");
      return [first, { ...last, ...loop, requests: sum(onward, "requests"), bytes: sum(onward, "bytes") }];
    }
    if (await watchPauses(context).until({ url, memory: {} })) break;

    const hops = [...last.hops, { to: url, permanent: true, by: "named by the feed" }];
    const { credentials, signal, turn } = question;
    // Many feeds name an address that merely redirects back to them, which must not cost a second download.
    const { etag, lastModified } = last.said;
    const validators = last.kind === "feed" ? { url: last.url, etag, lastModified } : question.validators;
    const next = await ask(context, { url, allowPrivate: last.private, credentials, validators, signal, turn, hops });
    if (next.url === last.url) {
      forgetName(last);
      last.requests += next.requests;
      last.bytes += next.bytes;
      break;
    }
    leadHere = next.hops.slice(last.hops.length).map(({ to }) => to);
    onward.push(next);
    last = next;
  }
  return [first, ...onward];
}

/** The address that this document names is only another way to it. */
function forgetName(answer: Answer): void {
  if (answer.kind === "feed") answer.feed.newUrl = undefined;
}

const sum = (answers: Answer[], what: "requests" | "bytes") => answers.reduce((total, one) => total + one[what], 0);
