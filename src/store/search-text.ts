// What a search knows of an entry, worked out from its body.
import { type Described, kindOf } from "../formats/body/enclosures.js";
import { htmlToText, htmlToWords, oneLine } from "../formats/html-line.js";
import { type Details, shorten } from "../lifecycle/items.js";
import { categoryNames, facetsOf } from "../query/facets.js";
import { MEDIA, type Medium } from "../query/parse.js";
import { indexedText } from "../query/words.js";
import type { Searchable } from "./store.js";

const MAX_SEARCHED = 500_000;

/** The words of an entry's body, of a summary that is not just their start, and of its whole article. */
export function searchedText({ html, details, articleText }: Searchable): string {
  const summary = htmlToText((JSON.parse(details) as Details).summary ?? "");
  const words = htmlToWords(html);
  const all = oneLine(words, summary.length).startsWith(summary) ? words : `${summary} ${words}`;
  const text = all.length > MAX_SEARCHED ? shorten(oneLine(all, MAX_SEARCHED), MAX_SEARCHED) : all;
  return articleText ? `${text} ${articleText}` : text;
}

/** The kinds of these enclosures that `has:` knows. A video that browsers cannot play is a video too. */
export function mediaOf(enclosures: Described[] = []): Medium[] {
  const kinds = enclosures.map((enclosure) => {
    const kind = kindOf(enclosure);
    return kind === "picture" ? "image" : kind === "file" && /^video\//i.test(enclosure.type ?? "") ? "video" : kind;
  });
  return MEDIA.filter((medium) => kinds.includes(medium));
}

/** What `category:` and `has:` ask about. */
export function searchedDetails(details: string) {
  const { categories, enclosures }: Details = JSON.parse(details);
  return { categories: categoryNames(categories), has: mediaOf(enclosures) };
}

/** An entry as both engines index it. */
export const foldEntry = (entry: Searchable) => ({
  title: indexedText(entry.title),
  author: [indexedText(entry.author ?? ""), ...facetsOf(searchedDetails(entry.details))].join(" "),
  body: indexedText(searchedText(entry)),
});
