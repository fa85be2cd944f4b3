import { GodwitError, isDatabaseTrouble } from "../../errors.js";
import { decodeText } from "../../formats/decode.js";
import { htmlToText } from "../../formats/html-text.js";
import { articleSource, setTried } from "../../store/articles.js";
import { rulesOf } from "../../store/rules.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { entry } from "../entries/full.js";
import { blocksHost, breathe, inRound, send } from "../errands.js";
import { refusal } from "../refresh/read-response.js";
import { runRules } from "../rules/apply.js";
import { webUrl } from "../subscriptions/list.js";
import { threadFor } from "../threads.js";
import type { FullEntry, HtmlOptions } from "../types.js";
import type { Reply, Request } from "./extract-worker.js";
import { keepArticle } from "./store-article.js";

const MOST_BYTES = 5 * 1024 * 1024;
const PER_HOST = 20;
const HEADERS = { accept: "text/html, application/xhtml+xml;q=0.9, */*;q=0.1" };

const noArticle = (message: string) => new GodwitError("no-article", message);

// Readability's time grows faster than a page's nesting.
const onThread = threadFor<Request, Reply>({
  script: "articles/extract-worker.js",
  seconds: 15,
  refuse: (limit) => noArticle(`The page could not be read: it takes more than ${limit}.`),
});

async function download(context: Context, id: number, signal?: AbortSignal) {
  const source = await articleSource(context.store, context.userId, id);
  const [subscription] = source ? await subscriptionsById(context.store, [source.subscriptionId]) : [];
  const url = webUrl(source?.url);
  if (!source || !subscription || !url) throw noArticle("That entry has no link to a web page.");
  const rights = { allowPrivate: subscription.private, credentials: subscription.credentials };
  const page = await send(context, url, { ...rights, headers: HEADERS, maxBytes: MOST_BYTES, signal });
  if (page.status !== 200) throw new GodwitError(`http-${page.status}`, refusal(page));
  const type = page.headers["content-type"];
  if (type && !/html/i.test(type)) throw noArticle(`Its link leads to ${type.split(";")[0]}, not to a web page.`);
  const request = { page: decodeText(page.body, type), url: page.url };
  const { html, error } = await onThread((call) => call(request), signal).catch((cause) => {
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
  const article = await download(context, id);
  await store.write([userId], (session) => keepArticle(session, userId, id, article));
  return entry(context, id, options);
}

async function fetchUnasked(context: Context, id: number, signal?: AbortSignal): Promise<void> {
  const { store, userId } = context;
  const article = await download(context, id, signal);
  await store.write([userId], async (session) => {
    const source = await keepArticle(session, userId, id, article);
    if (!source) return;
    // A search now sees the article, and so must the rules, but they never undo the user's own mark.
    const rules = (await rulesOf(session, [userId])).filter(({ action }) => source[`${action}At`] === 0);
    await runRules(session, rules, { userId, subscriptionIds: [source.subscriptionId], afterId: id - 1, upToId: id });
  });
}

/** One round of the articles that feeds' settings ask for. What it does not get to waits for the next. */
export async function fetchAwaited(
  context: Context,
  entries: { id: number; userId: number; url: string }[],
  signal?: AbortSignal,
): Promise<void> {
  await inRound(entries, signal, async ({ id, userId }, turn) => {
    const mark = (tried: boolean) => context.store.write([userId], (session) => setTried(session, id, tried));
    if (turn > 0) await breathe(signal);
    if (!(await mark(true))) return true;
    try {
      await fetchUnasked({ ...context, userId }, id, signal);
    } catch (error) {
      // One page's failure never ends a refresh.
      if (isDatabaseTrouble(error)) throw error;
      if (!(error instanceof GodwitError)) return true;
      if (["host-paused", "offline", "aborted"].includes(error.code)) await mark(false);
      if (blocksHost(error)) return false;
    }
    return turn + 1 < PER_HOST;
  });
}
