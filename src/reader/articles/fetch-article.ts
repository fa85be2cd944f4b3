// Fetches an entry's page, and keeps its main content.
import { GodwitError } from "../../errors.js";
import { articleSource, keepArticle } from "../../store/articles.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { entry } from "../entries/full.js";
import { ACCEPT_PAGE, type Access, accessOf, send } from "../outgoing.js";
import { whyRefused } from "../refresh/read-response.js";
import { webUrl } from "../subscriptions/list.js";
import type { FullEntry, HtmlOptions } from "../types.js";
import { extractArticle } from "./extract.js";

const MOST_BYTES = 5 * 1024 * 1024;

export async function fetchPage(context: Context, url: string, access: Access, signal?: AbortSignal) {
  const page = await send(context, url, { ...access, headers: ACCEPT_PAGE, maxBytes: MOST_BYTES, signal });
  if (page.status !== 200) throw new GodwitError(`http-${page.status}`, whyRefused(page, access));
  return { body: page.body, contentType: page.headers["content-type"], url: page.url };
}

export async function downloadArticle(context: Context, id: number, signal?: AbortSignal) {
  const source = await articleSource(context.store, context.userId, id);
  const [subscription] = source ? await subscriptionsById(context.store, [source.subscriptionId]) : [];
  const url = webUrl(source?.url);
  if (!source || !subscription || !url) throw new GodwitError("no-article", "That entry has no link to a web page.");
  const page = await fetchPage(context, url, accessOf(subscription), signal);
  const { articleSelector: selector, articleOmit: omit } = subscription.settings;
  return extractArticle({ ...page, selector, omit, feedHtml: source.html }, signal);
}

export async function fetchArticle(context: Context, ref: number, options?: HtmlOptions): Promise<FullEntry> {
  const { store, userId } = context;
  const { id } = await entry(context, ref);
  const article = await downloadArticle(context, id);
  await store.write([userId], (session) => keepArticle(session, userId, id, article));
  return entry(context, id, options);
}
