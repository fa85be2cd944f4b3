// Stores a fetched article with its entry, and adds it to the search index.
import { articleSource, saveArticle } from "../../store/articles.js";
import { toIndexed } from "../../store/search-text.js";
import type { Session } from "../../store/store.js";

/** Stores and indexes an entry's article. Gives the entry as it is now, or nothing if it has been deleted. */
export async function keepArticle(
  session: Session,
  userId: number,
  id: number,
  article: { html: string; text: string },
) {
  const source = await articleSource(session, userId, id);
  if (source) await saveArticle(session, toIndexed({ ...source, articleText: article.text }), article);
  return source;
}
