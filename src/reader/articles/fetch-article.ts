// Fetches an entry's page, and keeps its main content.
import { GodwitError } from "../../errors.js";
import { decodeText } from "../../formats/decode.js";
import { htmlToText } from "../../formats/html-text.js";
import { articleSource } from "../../store/articles.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { entry } from "../entries/full.js";
import { accessOf, send } from "../outgoing.js";
import { whyRefused } from "../refresh/read-response.js";
import { webUrl } from "../subscriptions/list.js";
import { onThread } from "../threads.js";
import type { FullEntry, HtmlOptions } from "../types.js";
import type { Reply } from "./extract-worker.js";
import { keepArticle } from "./store-article.js";

const MOST_BYTES = 5 * 1024 * 1024;
const HEADERS = { accept: "text/html, application/xhtml+xml;q=0.9, */*;q=0.1" };

const noArticle = (message: string) => new GodwitError("no-article", message);

// Readability's time grows faster than a page's nesting.
export async function downloadArticle(context: Context, id: number, signal?: AbortSignal) {
  const source = await articleSource(context.store, context.userId, id);
  const [subscription] = source ? await subscriptionsById(context.store, [source.subscriptionId]) : [];
  const url = webUrl(source?.url);
  if (!source || !subscription || !url) throw noArticle("That entry has no link to a web page.");
  const rights = accessOf(subscription);
  const page = await send(context, url, { ...rights, headers: HEADERS, maxBytes: MOST_BYTES, signal });
  if (page.status !== 200) throw new GodwitError(`http-${page.status}`, whyRefused(page, rights));
  const type = page.headers["content-type"];
  if (type && !/html/i.test(type)) throw noArticle(`Its link leads to ${type.split(";")[0]}, not to a web page.`);
  const request = { page: decodeText(page.body, type), url: page.url };
  const { html, error } = await onThread<Reply>("articles/extract-worker.js", request, {
    seconds: 15,
    signal,
    refuse: (limit) => noArticle(`The page could not be read: it takes more than ${limit}.`),
  }).catch((cause) => {
    throw signal?.aborted ? new GodwitError("aborted", "Stopped.") : cause;
  });
  if (html === undefined) throw noArticle(`The page could not be read: ${error}.`);
  const text = htmlToText(html);
  // A sign-in or cookie wall would otherwise be shown in place of the feed's text.
  if (text.length <= htmlToText(source.html).length)
    throw noArticle("The page has no more text than the feed gave. It may need a sign-in or scripts.");
  return { html, text };
}

export async function fetchArticle(context: Context, ref: number, options?: HtmlOptions): Promise<FullEntry> {
  const { store, userId } = context;
  const { id } = await entry(context, ref);
  const article = await downloadArticle(context, id);
  await store.write([userId], (session) => keepArticle(session, userId, id, article));
  return entry(context, id, options);
}
