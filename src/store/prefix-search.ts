// Gives a page of a search for `word*` quickly on SQLite, whose index reads all entries of a prefix before it gives one.
// At a million entries that takes 300 ms for two letters, and either of the ways here about 10.
import { sql } from "kysely";
import { pluck } from "../groups.js";
import { matcherFor, UNASKED } from "../query/match.js";
import type { Query, Term } from "../query/parse.js";
import { takingTurns } from "./chunks.js";
import type { Selection } from "./entry-filter.js";
import { firstSelected, type Paging, type Place, searchableRows } from "./entry-reads.js";
import type { Session, TextTerm } from "./store.js";

/** How many words the prefixes of one search may be replaced by. Each costs a look into the index. */
const MOST_COMPLETIONS = 100;

/** Texts are read `step` at a time, for as long as `oneIn` so many has the prefix, and for pages of `longestPage` at most. */
const READING = { step: 30, oneIn: 8, longestPage: 201 };

const isPrefix = (term: Term): term is TextTerm => term.kind === "text" && Boolean(term.prefix);

/** The words in the index that begin so, or nothing if they are more than `most`. */
async function completions({ db }: Session, prefix: string, most: number): Promise<string[] | undefined> {
  // The other kinds of fts5vocab table read all of a word's entries, to count them.
  await sql`create virtual table if not exists temp.search_words using fts5vocab (main, search, instance)`.execute(db);
  const giveWay = takingTurns();
  const found: string[] = [];
  for (let from = prefix; found.length <= most; await giveWay()) {
    const next = sql<{ term: string }>`select term from temp.search_words where term >= ${from} limit 1`;
    const word = (await next.execute(db)).rows[0]?.term;
    if (!word?.startsWith(prefix)) return found;
    // The index cuts a huge word short, even within a character, and then it cannot be asked for.
    if (word.endsWith("\ufffd")) break;
    found.push(word);
    from = `${word} `;
  }
  return undefined;
}

/** Writes `tern*` as `tern OR terns`, as the index reads the entries of whole words only as far as they are needed. */
export async function withPrefixesCompleted(session: Session, selection: Selection): Promise<Selection> {
  const { search } = selection;
  if (!search || session.dialect.name !== "sqlite") return selection;
  let left = MOST_COMPLETIONS;
  async function completed(term: Term): Promise<Term[]> {
    if (!isPrefix(term) || term.words.length > 1 || left === 0) return [term];
    const words = await completions(session, term.words.join(), left);
    left -= words?.length ?? left;
    return words?.length ? words.map((word) => ({ ...term, words: [word], prefix: undefined })) : [term];
  }
  const query: Query = [];
  for (const group of search.query) {
    const terms: Term[] = [];
    const isWanted = group.every((term) => term.kind === "text" && !term.negated);
    for (const term of group) terms.push(...(isWanted || group.length === 1 ? await completed(term) : [term]));
    // To be without a prefix is to be without each of its words.
    query.push(...(group.length === 1 && !isWanted ? terms.map((term) => [term]) : [terms]));
  }
  return { ...selection, search: { ...search, query } };
}

/** Finds the page by reading the first entries' texts. Gives up, with nothing, once the prefixes prove too rare for that. */
async function firstByReading(session: Session, selection: Selection, paging: Paging): Promise<Place[] | undefined> {
  const { query = [], named = () => [] } = selection.search ?? {};
  const tested = query.filter((group) => group.some(isPrefix) && group.every(({ kind }) => kind === "text"));
  if (tested.length === 0 || session.dialect.name !== "sqlite" || paging.limit > READING.longestPage) return undefined;
  const others = query.filter((group) => !tested.includes(group));
  const rest = { ...selection, search: others.length > 0 ? { query: others, named } : undefined };
  const most = paging.limit * READING.oneIn;
  const candidates = await firstSelected(session, rest, { ...paging, limit: most });
  const [matches, { searchedText }] = await Promise.all([matcherFor(tested), import("./search-text.js")]);
  const found: Place[] = [];
  const giveWay = takingTurns();
  for (let read = 0; read < candidates.length; read += READING.step) {
    if (found.length * READING.oneIn < read) return undefined;
    const some = candidates.slice(read, read + READING.step);
    // Notices are not in the index.
    const rows = (await searchableRows(session, pluck(some, "id"))).filter(({ noticeId }) => noticeId === null);
    for (const place of some) {
      const row = rows.find(({ id }) => id === place.id);
      const texts = row && { title: row.title, author: row.author, text: searchedText(row) };
      if (matches({ ...UNASKED, ...texts }) && found.push(place) === paging.limit) return found;
      await giveWay();
    }
  }
  return candidates.length < most ? found : undefined;
}

/** `firstSelected`, for a selection that may have prefixes. */
export const firstWithPrefixes = async (session: Session, selection: Selection, paging: Paging): Promise<Place[]> =>
  (await firstByReading(session, selection, paging)) ??
  firstSelected(session, await withPrefixesCompleted(session, selection), paging);
