import { DomUtils } from "htmlparser2";
import { parseDate } from "../dates.js";
import { htmlToText } from "../html-line.js";
import type { Entry } from "../model.js";
import { type Json, jsonOrNone } from "../values.js";
import { postKey, webUrl } from "./links.js";
import { type Page, plainText } from "./page.js";
import { newEntry, shorten } from "./posts.js";

export const JSON_LD = 'script[type="application/ld+json"]';

const ARTICLE = /Article$|Posting$|^PodcastEpisode$/;
const isThing = (value: unknown): value is Json => typeof value === "object" && value !== null;
const isArticle = (thing: Json) =>
  [thing["@type"]].flat().some((type) => typeof type === "string" && ARTICLE.test(type) && type !== "JobPosting");
const textIn = (value: unknown) => plainText(htmlToText(plainText(value) ?? ""));

/** The posts that a page's JSON-LD names, and whether it calls the page itself an article. */
export function readJsonLd(page: Page): { entries: Entry[]; isArticle: boolean } {
  const scripts = page.metadata.filter(({ attribs }) => attribs.type?.trim().toLowerCase() === "application/ld+json");
  // Broken metadata is common, and the page's structure still shows the posts.
  const queue = scripts.map((script) => jsonOrNone(DomUtils.textContent(script)));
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
    const key = url && postKey(url);
    if (!key || key.split("#")[0] === here) isOwnArticle = true;
    else if (title && !entries.has(key))
      entries.set(key, newEntry(url, title, parseDate(plainText(datePublished) ?? ""), summary && shorten(summary)));
  }
  return { entries: [...entries.values()], isArticle: isOwnArticle };
}
