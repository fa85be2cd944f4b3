// Tests one entry against a query, for rules, scans and offline searches. The database's searches agree with it.
import { facetOf, facetsOf } from "./facets.js";
import { spellings } from "./links.js";
import { type Medium, namesFeed, namesFolder, type Query, type Term } from "./parse.js";
import { patternsOf } from "./patterns.js";
import { hasTag } from "./tags.js";
import { indexedText, tokenize, wordStarting } from "./words.js";

/** What a query can ask about an entry. Its texts and categories must not change once it has been tested. */
export interface SearchableEntry {
  title?: string | null;
  author?: string | null;
  /** Plain text. */
  text?: string | null;
  /** The link as it is shown, without tracking. */
  url?: string | null;
  categories?: string[];
  has?: Medium[];
  tags?: string[];
  read: boolean;
  starred: boolean;
  duplicate?: boolean;
  /** Milliseconds since 1970. */
  date: number;
  feed: { id: number; title?: string | null; url: string; folder?: string | null };
}

/** Stands in for the rest of an entry, where a query asks only about its texts, link or categories. */
export const UNASKED = { read: false, starred: false, date: 0, feed: { id: 0, url: "" } };

export type Matcher = (entry: SearchableEntry) => boolean;

/** Works a value out once for each object, as a thousand rules may ask about one entry. */
function remembered<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, make(key));
    return values.get(key) as Value;
  };
}

function fieldOf(name: "title" | "author" | "text") {
  const textOf = remembered((entry: SearchableEntry) => indexedText(entry[name] ?? "").toLowerCase());
  const wordsOf = remembered((entry: SearchableEntry) => {
    const all = tokenize(textOf(entry));
    return { distinct: new Set(all), line: ` ${all.join(" ")} ` };
  });
  return { textOf, wordsOf };
}
const FIELDS = { title: fieldOf("title"), author: fieldOf("author"), text: fieldOf("text") };
const facetsIn = remembered((entry: SearchableEntry) => new Set(facetsOf(entry)));

function matcherOf(term: Term, patterns: Awaited<ReturnType<typeof patternsOf>>["patterns"]): Matcher {
  switch (term.kind) {
    case "text": {
      const fields = term.field ? [FIELDS[term.field]] : Object.values(FIELDS);
      if (term.prefix && term.words.length === 1) {
        // Splitting a text into its words would take most of the time of a search for `word*`.
        const start = wordStarting(term.words.join());
        return (entry) => fields.some(({ textOf }) => start.test(textOf(entry)));
      }
      const whole = term.prefix ? term.words.slice(0, -1) : term.words;
      const phrase = ` ${term.words.join(" ")}${term.prefix ? "" : " "}`;
      return (entry) =>
        fields.some(({ wordsOf }) => {
          const { distinct, line } = wordsOf(entry);
          return whole.every((word) => distinct.has(word)) && line.includes(phrase);
        });
    }
    case "pattern": {
      const { field, source } = term;
      const test = (text: string) => Boolean(patterns.get(source)?.test(text));
      if (field === "category") return ({ categories = [] }) => categories.some(test);
      return (entry) => (field === "url" ? spellings(entry.url ?? "").some(test) : test(entry[field] ?? ""));
    }
    case "url":
      return ({ url }) => spellings(url ?? "").some((link) => link.toLowerCase().includes(term.value));
    case "category":
    case "has": {
      const facet = facetOf(term);
      return (entry) => facetsIn(entry).has(facet);
    }
    case "tag":
      return ({ tags = [] }) => hasTag(tags, term.value);
    case "feed":
    case "folder": {
      const isNamed = remembered((feed: SearchableEntry["feed"]) =>
        term.kind === "feed" ? namesFeed(term.value, feed) : namesFolder(term.value, feed.folder),
      );
      return ({ feed }) => isNamed(feed);
    }
    case "is": {
      const state = term.value.replace(/^un/, "") as "read" | "starred" | "duplicate";
      return (entry) => Boolean(entry[state]) === (state === term.value);
    }
    case "before":
      return ({ date }) => date < term.time;
    case "after":
      return ({ date }) => date >= term.time;
  }
}

/**
 * Gives the test of whether a search would find an entry. A phrase never spans two fields. An empty query matches
 * nothing, and so does one with a pattern that cannot be used.
 */
export async function matcherFor(query: Query): Promise<Matcher> {
  const { patterns, problem } = await patternsOf(query);
  if (problem || query.length === 0) return () => false;
  const groups = query.map((group) =>
    group.map((term) => ({ holds: matcherOf(term, patterns), negated: term.negated })),
  );
  return (entry) => groups.every((group) => group.some(({ holds, negated }) => holds(entry) !== negated));
}
