// What each kind of job does, and which processes run it.
import { HOUR, MINUTE } from "../../duration.js";
import type { JobKind, JobPayloads } from "../../model/job.js";
import { articleSource, keepArticle } from "../../store/articles.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { downloadArticle } from "../articles/fetch-article.js";
import type { Context } from "../context.js";
import { obstacleOf } from "../publications/addresses.js";
import { checkAddress } from "../publications/home-pages.js";
import { announce } from "../publications/pings.js";
import { named, statusOf } from "../publications/stored.js";
import { advanceChannel, openChannel } from "../push/leases.js";
import { applyRules } from "../rules/apply.js";
import { fillGap } from "./fill-gap.js";
import { sendEntry } from "./send-entry.js";

export interface JobHandler<Kind extends JobKind> {
  /**
   * Does the work, which a kill may make it do twice. It may give the time at which to run again.
   * A `GodwitError` that it throws ends the job, unless it only says that its host cannot be asked just now.
   */
  run(context: Context, payload: JobPayloads[Kind], signal?: AbortSignal): Promise<number | undefined> | Promise<void>;
  /** Only the worker runs it. Others also run at the end of a refresh. */
  workerOnly?: boolean;
  /** Only a process that knows its public URL runs it. */
  needsPublicUrl?: boolean;
  /** It reads a site's pages, and so leaves time between them and stops after a few. */
  polite?: boolean;
}

// Not even unsubscribing is done without the public URL: another process on this database may have it.
const PUSH = { workerOnly: true, needsPublicUrl: true };

export const HANDLERS: { [Kind in JobKind]: JobHandler<Kind> } = {
  "check-address": { run: checkFeedAddress, polite: true },
  "fetch-article": { run: fetchNewArticle, polite: true },
  "fill-gap": { run: fillGap },
  "open-lease": { run: (context, { feedId }, signal) => openChannel(context, feedId, signal), ...PUSH },
  "renew-lease": { run: (context, { token }, signal) => advanceChannel(context, token, signal), ...PUSH },
  ping: { run: pingHub, workerOnly: true },
  send: { run: sendEntry },
};

/** Finds out whether a shareable feed's address is public, and tries again while its host cannot be asked. */
async function checkFeedAddress(context: Context, { feedId }: JobPayloads["check-address"], signal?: AbortSignal) {
  const [feed] = await subscriptionsById(context.store, [feedId]);
  if (feed?.role !== "feed" || !feed.settings.shareable || feed.settings.publicAddress || obstacleOf(feed)) return;
  const result = await checkAddress(context, feed, signal);
  return result === "unreachable" && feed.status === "active" ? context.now() + 6 * HOUR : undefined;
}

/** Fetches the whole article of a new entry, for a feed whose settings ask for that. */
async function fetchNewArticle(context: Context, job: JobPayloads["fetch-article"], signal?: AbortSignal) {
  const { store, userId } = context;
  const { entryId: id, isNew } = job;
  const entry = await articleSource(store, userId, id);
  if (!entry || entry.read || entry.hasArticle) return;
  const [feed] = await subscriptionsById(store, [entry.subscriptionId]);
  if (!feed?.settings.fullText || feed.role !== "feed" || feed.status === "paused") return;
  const article = await downloadArticle(context, id, signal);
  await store.write([userId], async (session) => {
    if (!(await keepArticle(session, userId, id, article))) return;
    // A search now sees the article, and so must the rules.
    await applyRules(session, [{ subscription: feed, added: [id], kind: isNew ? "new" : "backfill" }], context.now());
  });
}

/** Tells a published feed's hub and cloud when the feed has grown or ended by itself, and repeats a ping that failed. */
async function pingHub(context: Context, { name }: JobPayloads["ping"], signal?: AbortSignal) {
  const stored = await named(context.store, name);
  if (!stored?.details.hub && !stored?.details.cloud) return;
  await announce(context, stored, { signal });
  const told = (await named(context.store, name))?.details.ping?.error === undefined;
  return told && statusOf(stored, context.now()) === "deleted" ? undefined : context.now() + MINUTE;
}
