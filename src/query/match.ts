import { isPhraseAt, words } from "./fold.js";
import { namesFeed, namesFolder, type Query, type Term } from "./parse.js";

/** What a query can ask about an entry. */
export interface SearchableEntry {
  title?: string | null;
  author?: string | null;
  /** Plain text. */
  text?: string | null;
  read: boolean;
  starred: boolean;
  /** Milliseconds since 1970. */
  date: number;
  feed: { id: number; title?: string | null; url: string; folder?: string | null };
}

const FIELDS = ["title", "author", "text"] as const;
type Field = (typeof FIELDS)[number];

/** Whether a search would find this entry. A phrase never spans two fields, and an empty query matches nothing. */
export function matchesQuery(query: Query, entry: SearchableEntry): boolean {
  const known: Partial<Record<Field, string[]>> = {};

  function contains(field: Field, phrase: string[]): boolean {
    known[field] ??= words(entry[field] ?? "");
    return known[field].some((word, index, all) => word === phrase[0] && isPhraseAt(all, phrase, index));
  }

  function holds(term: Term): boolean {
    switch (term.kind) {
      case "text":
        return (term.field ? [term.field] : FIELDS).some((field) => contains(field, term.words));
      case "feed":
        return namesFeed(term.value, entry.feed);
      case "folder":
        return namesFolder(term.value, entry.feed.folder);
      case "is":
        return { read: entry.read, unread: !entry.read, starred: entry.starred, unstarred: !entry.starred }[term.value];
      case "before":
        return entry.date < term.time;
      case "after":
        return entry.date >= term.time;
    }
  }

  return query.length > 0 && query.every((group) => group.some((term) => Boolean(holds(term)) !== term.negated));
}
