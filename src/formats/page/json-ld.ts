import { DomUtils } from "htmlparser2";
import { parseDate } from "../dates.js";
import { htmlToText } from "../html-line.js";
import type { Entry } from "../model.js";
import { postKey, webUrl } from "./links.js";
import { type Page, plainText } from "./page.js";
import { newEntry, shorten } from "./posts.js";

export const JSON_LD = 'script[type="application/ld+json"]';

type Thing = Record<string, unknown>;
const ARTICLE = /Article$|Posting$|^PodcastEpisode$/;
const isThing = (value: unknown): value is Thing => typeof value === "object" && value !== null;
const isArticle = (thing: Thing) =>
  [thing["@type"]].flat().some((type) => typeof type === "string" && ARTICLE.test(type) && type !== "JobPosting");
const textIn = (value: unknown) => plainText(htmlToText(plainText(value) ?? ""));

/** The posts that a page's JSON-LD names, and whether it calls the page itself an article. */
export function readJsonLd(page: Page): { entries: Entry[]; isArticle: boolean } {
  const scripts = page.metadata.filter(({ attribs }) => attribs.type?.trim().toLowerCase() === "application/ld+json");
  const queue = scripts.map((script) => parseOrSkip(DomUtils.textContent(script)));
  const entries = new Map<string, Entry>();
  const here = postKey(page.url);
  let isOwnArticle = false;
  for (const thing of queue) {
    if (!isThing(thing)) continue;
    if (!isArticle(thing)) {
      for (const value of Object.values(thing)) queue.push(value);
      continue;
    }
    const { mainEntityOfPage: main, datePublished } = thing;
    const url = webUrl(thing.url ?? (isThing(main) ? main["@id"] : main) ?? thing["@id"], page.base);
    const title = textIn(thing.headline ?? thing.name);
    const summary = textIn(thing.description);
    if (!url || postKey(url).split("#")[0] === here) isOwnArticle = true;
    else if (title && !entries.has(postKey(url)))
      entries.set(
        postKey(url),
        newEntry(url, title, parseDate(plainText(datePublished) ?? ""), summary && shorten(summary)),
      );
  }
  return { entries: [...entries.values()], isArticle: isOwnArticle };
}

function parseOrSkip(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // Broken metadata is common, and the page's structure still shows the posts.
    return undefined;
  }
}
