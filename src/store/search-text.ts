// What a search knows of a stored entry, worked out again from its body.
import { type Described, kindOf } from "../formats/body/enclosures.js";
import { type Details, deriveText } from "../lifecycle/items.js";
import { categoryNames, facetsOf } from "../query/facets.js";
import { MEDIA, type Medium } from "../query/parse.js";
import { indexedText } from "../query/words.js";
import type { Schema } from "./schema.js";
import type { Indexed, Session } from "./store.js";

export type Searchable = Pick<Schema["entries"], "title" | "author"> &
  Pick<Schema["bodies"], "details" | "html" | "articleText"> & { id: number };

export function toIndexed({ id, title, author, html, details, articleText }: Searchable): Indexed {
  const { text } = deriveText(html, details, null);
  return { id, title, author: author ?? "", details, text: articleText ? `${text} ${articleText}` : text };
}

/** By id, what the index was given of these entries. Notices are not in it. */
export async function indexedTexts({ db, dialect }: Session, ids: number[]): Promise<Map<number, Indexed>> {
  const rows = await db
    .selectFrom("entries")
    .innerJoin("bodies", "entryId", "id")
    .select(["id", "title", "author", "html", "details", "articleText"])
    .where(dialect.oneOf("id", ids))
    .where("noticeId", "is", null)
    .execute();
  return new Map(rows.map((row) => [row.id, toIndexed(row)]));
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
export const foldEntry = ({ title, author, text, details }: Indexed) => ({
  title: indexedText(title),
  author: [indexedText(author), ...facetsOf(searchedDetails(details))].join(" "),
  body: indexedText(text),
});
