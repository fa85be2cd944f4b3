import { GodwitError, isDatabaseTrouble } from "../../errors.js";
import { isSameFeed } from "../../lifecycle/identity.js";
import { toItems } from "../../lifecycle/items.js";
import { matchEntries } from "../../lifecycle/matching.js";
import { isCutOff, planDelivery } from "../../lifecycle/plan.js";
import type { FeedAnswer } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { wholeNumber } from "../entries/filter.js";
import { breathe, heedPause } from "../errands.js";
import { commitPlan, type Planned } from "../refresh/commit.js";
import { ask, onwardUrl, type Question } from "../refresh/fetch-feed.js";
import { listingOf, planAndCommit } from "../refresh/poll-feed.js";
import { findSubscription } from "../subscriptions/list.js";
import type { FeedRef } from "../types.js";
import type { Backfill, BackfillOptions } from "./types.js";

const MOST_PAGES = 1000;
const MOST_ENTRIES = 100_000;

const ENDINGS: Record<Backfill["outcome"], string> = {
  complete: "The history is complete.",
  "last-page": "That was the last page. Pages can shift while they are read, so entries may be missing.",
  "no-history": "The feed links to no older entries.",
  limit: "The history is incomplete: it goes on past the limit.",
  loop: "The history may be incomplete: its links go round in a loop.",
  failed: "The history is incomplete, as a page could not be read.",
  stopped: "The history is incomplete, as the backfill was stopped.",
};

async function readPage(context: Context, question: Question): Promise<FeedAnswer> {
  await heedPause(context, question.url);
  const answer = await ask(context, question);
  if (answer.said.retryAfter) await heedPause(context, answer.url, answer.said.retryAfter);
  if (answer.kind === "failure") throw new GodwitError(answer.code, answer.message);
  if (answer.kind !== "feed") throw new GodwitError("not-a-feed", "Its publisher has taken it away.");
  if (isCutOff(answer.feed)) throw new GodwitError("cut-short", "It was cut off before its end.");
  return answer;
}

/** The document that polls read, and its entries. */
async function readFront(context: Context, subscription: StoredSubscription, signal?: AbortSignal) {
  const { url, credentials } = subscription;
  const front = await readPage(context, { url, credentials, allowPrivate: subscription.private, signal });
  const { items, known } = await listingOf(context, subscription, toItems(front.feed.entries));
  const shared = matchEntries(items, known, { whole: true }).size;
  const moved = front.hops.some((hop) => hop.permanent);
  if (subscription.memory.fullAt !== undefined && !isSameFeed(subscription, front.feed, shared, moved))
    throw new GodwitError("conflict", "Its address now leads to a different feed, whose history is not this one's.");
  return { front, current: items.map((item, id) => ({ id, pruned: false, ...item })) };
}

export async function backfill(context: Context, ref: FeedRef, options: BackfillOptions = {}): Promise<Backfill> {
  const { signal, onProgress } = options;
  const most = wholeNumber("The number of pages", options.pages, 1) ?? 50;
  if (most > MOST_PAGES) throw new GodwitError("invalid-argument", `A backfill reads ${MOST_PAGES} pages at most.`);
  const subscription = await findSubscription(context, ref);
  const { front, current } = await readFront(context, subscription, signal);
  const done = { pages: 0, added: 0 };
  const end = (outcome: Backfill["outcome"], why = "") => ({
    ...done,
    outcome,
    message: `${ENDINGS[outcome]} ${why}`.trim(),
  });

  // RFC 5005 gives pages no order in time, so the way that leads off the front is kept to.
  const way = (["prevArchive", "next", "previous"] as const).find((name) => front.feed.paging?.[name]);
  if (!way) return end(front.feed.paging?.complete ? "complete" : "no-history");
  const run = { context, commit: (planned: Planned) => commitPlan(context, planned) };
  const seen = new Set([subscription.url, front.url, front.body.hash]);
  let page = front;
  for (let link = page.feed.paging?.[way]; link; link = page.feed.paging?.[way]) {
    const url = onwardUrl(link) ?? link;
    if (seen.has(url)) return end("loop");
    if (done.pages >= most) return end("limit", most < MOST_PAGES ? `Ask for more than ${most} pages.` : "");
    if (done.added >= MOST_ENTRIES) return end("limit");
    await breathe(signal);
    try {
      // A page at a public address cannot lead back to a private one.
      page = await readPage(context, {
        url,
        credentials: subscription.credentials,
        allowPrivate: page.private,
        signal,
      });
    } catch (error) {
      if (!(error instanceof GodwitError) || isDatabaseTrouble(error)) throw error;
      return signal?.aborted ? end("stopped") : end("failed", error.message);
    }
    if (seen.has(page.body.hash)) return end("loop");
    seen.add(url).add(page.url).add(page.body.hash);

    // What the front lists is a poll's to bring, unread.
    const listed = toItems(page.feed.entries);
    const onFront = matchEntries(listed, current, { whole: false });
    const items = listed.filter((item) => !onFront.has(item));
    const committed = await planAndCommit(run, subscription, async (stored) =>
      planDelivery(stored, await listingOf(context, stored, items), "archive", context.now()),
    );
    if (!committed) return end("stopped", "The feed has moved or been removed.");
    done.pages += 1;
    done.added += committed.added.length;
    onProgress?.({ ...done });
    // Some servers link to a next page for ever.
    if (way !== "prevArchive" && page.feed.entries.length === 0) break;
  }
  return end(way === "prevArchive" ? "complete" : "last-page");
}
