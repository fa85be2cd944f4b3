// Keeps any web page as a starred entry, in a subscription that is never listed or polled.

import { GodwitError } from "../../errors.js";
import type { Entry } from "../../formats/model.js";
import { withoutTracking } from "../../formats/tracking.js";
import { parseAddress } from "../../http/url.js";
import { planArrivals } from "../../lifecycle/arrivals.js";
import { beginChange } from "../../lifecycle/change.js";
import { toItem } from "../../lifecycle/items.js";
import { SAVED_PAGES } from "../../model/saved-pages.js";
import { knownFor, readTexts } from "../../store/known.js";
import type { Session } from "../../store/store.js";
import { insertSubscription, subscriptionsAt } from "../../store/subscriptions.js";
import { extractPage } from "../articles/extract.js";
import { fetchPage } from "../articles/fetch-article.js";
import type { Context } from "../context.js";
import { entry } from "../entries/full.js";
import { mark } from "../entries/marks.js";
import { type Access, settlePrivate } from "../outgoing.js";
import { writePlans } from "../refresh/write-plans.js";
import { checkLength, cleanName } from "../subscriptions/create.js";
import { mayTryHttp } from "../subscriptions/visit.js";
import type { FullEntry, HtmlOptions } from "../types.js";

/** A page that is there, and only does not show its article to Godwit, is still worth its link. */
const LINK_ONLY = ["no-article", "too-large", "http-401", "http-402", "http-403", "http-451", "http-503"];

async function download(context: Context, url: string, access: Access): Promise<Partial<Entry>> {
  try {
    const page = await fetchPage(context, url, access);
    const { html, title, author } = await extractPage(page);
    return { url, baseUrl: page.url, title, content: html, authors: author ? [{ name: author }] : [] };
  } catch (error) {
    if (error instanceof GodwitError && LINK_ONLY.includes(error.code)) return { url };
    throw error;
  }
}

/** Pages at private addresses are kept apart, so that a public one's pictures get no right to those. */
async function savedPages(session: Session, userId: number, isPrivate: boolean, now: number) {
  const url = isPrivate ? SAVED_PAGES.privateUrl : SAVED_PAGES.url;
  const [existing] = await subscriptionsAt(session, userId, url);
  const given = { userId, role: "removed", url, title: SAVED_PAGES.title, private: isPrivate } as const;
  return existing ?? insertSubscription(session, given, now);
}

export async function save(
  context: Context,
  address: string,
  { title, ...options }: { title?: string } & HtmlOptions = {},
): Promise<FullEntry> {
  const { store, userId } = context;
  const { url, credentials, schemeGuessed } = parseAddress(address);
  checkLength(url);
  const access = { allowPrivate: await settlePrivate(context, url), credentials };
  const page = await download(context, url, access).catch((error) => {
    if (!schemeGuessed || credentials || !mayTryHttp(error.code)) throw error;
    return download(context, url.replace("https:", "http:"), access);
  });
  const link = withoutTracking(page.url ?? url);
  const lists = { authors: [], contributors: [], categories: [], enclosures: [] };
  const item = toItem({ ...lists, ...page, id: link, url: link, title: page.title || cleanName(title) || link });

  const id = await store.write([userId], async (session) => {
    const now = context.now();
    const subscription = await savedPages(session, userId, access.allowPrivate, now);
    const known = await knownFor(session, subscription.id, [item]);
    await readTexts(session, known, [item]);
    const before = known.find(({ keys, pruned }) => !pruned && keys.includes(item.keys[0] ?? ""));
    if (before && !item.html) return before.id;
    const placing = { now, placedAt: now, kind: "first", readBefore: now } as const;
    const arrivals = planArrivals([item], new Map(before ? [[item, before]] : []), placing);
    const plan = { ...beginChange(subscription), arrivals };
    const [written] = await writePlans(session, [{ subscription, plan }], now);
    return before?.id ?? written?.added[0] ?? 0;
  });
  await mark(context, "starred", [id]);
  return entry(context, id, options);
}
