// Finds the article on a fetched page, on a thread, and judges whether it is one.

import { GodwitError, invalid, messageOf } from "../../errors.js";
import { isWall } from "../../formats/body/walls.js";
import { htmlToText } from "../../formats/html-line.js";
import type { Article } from "../../store/articles.js";
import { onThread } from "../threads.js";
import type { Extracted, Reply, Request } from "./extract-worker.js";

export interface ArticlePage extends Request {
  /** The entry's own HTML, which an article must have more to offer than. */
  feedHtml: string;
}

const noArticle = (message: string) => new GodwitError("no-article", message);

/** Refuses text that is no CSS selector. */
export async function checkSelector(text: string): Promise<void> {
  const { compile } = await import("css-select");
  try {
    if (/[>+~,]\s*$/.test(text)) throw new Error("it ends too soon");
    compile(text, { relativeSelector: false });
  } catch (error) {
    const why = /^\s*\.?\//.test(text) ? "XPath is not read" : messageOf(error).replace(/\s+/g, " ").slice(0, 100);
    throw invalid(`“${text.slice(0, 100)}” is not a CSS selector (${why}). Try one like “article .content”.`);
  }
}

/** A web page's main content, as untrusted HTML with absolute URLs, and what it calls itself. Fails with `no-article`. */
export async function extractPage(page: Request, signal?: AbortSignal): Promise<Extracted> {
  const { contentType } = page;
  if (contentType && !/html/i.test(contentType))
    throw noArticle(`Its link leads to ${contentType.split(";")[0]}, not to a web page.`);
  // Readability's time grows faster than a page's nesting, and a selector's may too.
  const reply = await onThread<Reply>("articles/extract-worker.js", page, {
    seconds: 15,
    signal,
    refuse: (limit) => noArticle(`The page could not be read: it takes more than ${limit}.`),
  }).catch((cause) => {
    throw signal?.aborted ? new GodwitError("aborted", "Stopped.") : cause;
  });
  if ("error" in reply) throw noArticle(`The page could not be read: ${reply.error}.`);
  return reply;
}

/** As `extractPage`, with the text too, unless the page has less to offer than the feed. */
export async function extractArticle({ feedHtml, ...page }: ArticlePage, signal?: AbortSignal): Promise<Article> {
  const { selector } = page;
  const { html } = await extractPage(page, signal);
  const [text, teaser] = [htmlToText(html), htmlToText(feedHtml)];
  // A comic's selector picks a picture, and no text.
  const isChosenPicture = !!selector && /<(?:img|video|audio|iframe|svg)\b/i.test(html);
  if (text.length <= teaser.length && !isChosenPicture)
    throw noArticle("The page has no more text than the feed gave. It may need a sign-in or scripts.");
  if (isWall(html, teaser, !!selector))
    throw noArticle("The page asks for a subscription, a sign-in or consent, and does not show the article.");
  return { html, text };
}
