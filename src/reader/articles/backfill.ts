// Brings in a feed's history, from its pages of older entries.
import { GodwitError, invalid, isForeseen } from "../../errors.js";
import { wayToOlderPages } from "../../lifecycle/gaps.js";
import { judgeFeed } from "../../lifecycle/identity.js";
import { matchEntries } from "../../lifecycle/matching.js";
import { permanentHop } from "../../lifecycle/moves.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { wholeNumber } from "../entries/filter.js";
import { accessOf } from "../outgoing.js";
import { knownEntries } from "../refresh/known-entries.js";
import { findSubscription } from "../subscriptions/list.js";
import type { Backfill, FeedRef } from "../types.js";
import { olderPages, readPage, storeOlder } from "./older-pages.js";

export interface BackfillOptions {
  /** The most pages of history to ask for: 50 unless given, and 1,000 at most. */
  pages?: number;
  /** Ends it early. What has been stored stays. */
  signal?: AbortSignal;
  onProgress?: (progress: { pages: number; added: number }) => void;
}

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

/** The document that polls read, and its entries. */
async function readFront(context: Context, subscription: StoredSubscription, signal?: AbortSignal) {
  const front = await readPage(context, { url: subscription.url, ...accessOf(subscription), signal });
  const { items, known } = await knownEntries(context.store, subscription, front);
  const matches = matchEntries(items, known, { whole: true });
  const first = subscription.pollState.http.fullAt === undefined;
  const hop = permanentHop(subscription, front.hops);
  const verdict = judgeFeed(subscription, { result: front, items, matches, first, hop, now: context.now() });
  if (verdict !== "same" && verdict !== "on-trial")
    throw new GodwitError("conflict", "Its address now leads to a different feed, whose history is not this one's.");
  return { front, current: items.map((item, id) => ({ id, pruned: false, ...item })) };
}

export async function backfill(context: Context, ref: FeedRef, options: BackfillOptions = {}): Promise<Backfill> {
  const { signal, onProgress } = options;
  const most = wholeNumber("The number of pages", options.pages, 1) ?? 50;
  if (most > MOST_PAGES) throw invalid(`A backfill reads ${MOST_PAGES} pages at most.`);
  const subscription = await findSubscription(context, ref);
  const { front, current } = await readFront(context, subscription, signal);
  const done = { pages: 0, added: 0 };
  const end = (outcome: Backfill["outcome"], why = "") => ({
    ...done,
    outcome,
    message: `${ENDINGS[outcome]} ${why}`.trim(),
  });

  const way = wayToOlderPages(front.feed);
  const url = way && front.feed.paging?.[way];
  if (!url) return end(front.feed.paging?.complete ? "complete" : "no-history");
  const request = { ...accessOf(subscription), allowPrivate: front.private, url, signal };
  try {
    for await (const { listed, hasMore } of olderPages(context, request, front)) {
      // What the front lists is a poll's to bring, unread.
      const onFront = matchEntries(listed, current, { whole: false });
      const items = listed.filter((item) => !onFront.has(item));
      const committed = await storeOlder(context, subscription, items);
      if (!committed) return end("stopped", "The feed has moved or been removed.");
      done.pages += 1;
      done.added += committed.added.length;
      onProgress?.({ ...done });
      if (hasMore && done.pages >= most)
        return end("limit", most < MOST_PAGES ? `Ask for more than ${most} pages.` : "");
      if (hasMore && done.added >= MOST_ENTRIES) return end("limit");
    }
  } catch (error) {
    if (!isForeseen(error)) throw error;
    if (signal?.aborted) return end("stopped");
    return error.code === "loop" ? end("loop") : end("failed", error.message);
  }
  return end(way === "prevArchive" ? "complete" : "last-page");
}
