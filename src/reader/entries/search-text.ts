import { type Content, type Details, toContent, toItem } from "../../lifecycle/items.js";
import type { Indexed } from "../../store/store.js";
import type { Searchable } from "../../store/whole-database.js";

const BLANK = toItem({ authors: [], contributors: [], categories: [], enclosures: [] });

/** What a poll derives from an entry, derived from its stored body instead. */
export function textOf(html: string, details: string): Pick<Content, "author" | "excerpt" | "text"> {
  const { summary, authors = [] }: Details = JSON.parse(details);
  const { author, excerpt, text } = toContent({ ...BLANK, entry: { ...BLANK.entry, content: html, summary, authors } });
  return { author, excerpt, text };
}

export function toIndexed({ id, title, author, html, details, articleText }: Searchable): Indexed {
  const { text } = textOf(html, details);
  return { id, title, author: author ?? "", text: articleText ? `${text} ${articleText}` : text };
}
