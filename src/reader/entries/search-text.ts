// What the search index holds of a stored entry, worked out again from its body.
import { deriveText } from "../../lifecycle/items.js";
import type { Indexed } from "../../store/store.js";
import type { Searchable } from "../../store/whole-database.js";

export function toIndexed({ id, title, author, html, details, articleText }: Searchable): Indexed {
  const { text } = deriveText(html, details, null);
  return { id, title, author: author ?? "", text: articleText ? `${text} ${articleText}` : text };
}
