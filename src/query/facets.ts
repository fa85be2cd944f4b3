// An entry's categories and kinds of enclosure go into the search index as words that no text can hold.
import type { Medium, Term } from "./parse.js";
import { BREAK, words } from "./words.js";

/** PostgreSQL's index takes no long words. */
const LONGEST = 150;

const facet = (kind: string, value: string) =>
  ["", kind, ...words(value)]
    .join(BREAK)
    .slice(0, LONGEST)
    .replace(/\p{Cs}/u, "");

/** The word that `category:` or `has:` looks for. */
export const facetOf = ({ kind, value }: Extract<Term, { kind: "category" | "has" }>): string => facet(kind, value);

/** The words that an entry is indexed by beside those of its text. */
export const facetsOf = ({ categories = [], has = [] }: { categories?: string[]; has?: Medium[] }): string[] => [
  ...categories.map((category) => facet("category", category)),
  ...has.map((medium) => facet("has", medium)),
];

/** All that `category:` knows an entry's categories by. */
export const categoryNames = (categories: { term: string; label?: string }[] = []): string[] =>
  categories.flatMap(({ term, label }) => (label ? [term, label] : term));
