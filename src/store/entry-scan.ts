// Finds the entries of any selection. Patterns and `url:` are tested here, a stretch of entries at a time.
import { sql } from "kysely";
import { withoutTracking } from "../formats/tracking.js";
import { matcherFor } from "../query/match.js";
import type { Query, Term } from "../query/parse.js";
import { takingTurns } from "./chunks.js";
import { needsScan, type Selection, selectEntries } from "./entry-filter.js";
import { countSelected, cursorAfter, firstSelected, type Paging, type Place } from "./entry-reads.js";
import type { Session } from "./store.js";

/** Entries that are read at once. */
const STRETCH = 1000;

/** How many words the prefixes of one search may be replaced by. Each costs a look into the index. */
const MOST_COMPLETIONS = 100;

/** All that a pattern cannot ask about. */
const UNASKED = { read: false, starred: false, date: 0, feed: { id: 0, url: "" } };

const isScanned = ({ search }: Selection) => search?.query.flat().some(needsScan) ?? false;

/** An entry's link as it is shown, and so as `url:` sees it. */
export const shownLink = (url: string | null | undefined): string | null =>
  url && /^https?:\/\//i.test(url) ? withoutTracking(url) : null;

async function categoriesOf({ db, dialect }: Session, ids: number[]) {
  const { searchedDetails } = await import("./search-text.js");
  const bodies = db.selectFrom("bodies").select(["entryId", "details"]).where(dialect.oneOf("entryId", ids));
  const rows = await bodies.where("details", "like", '%"categories"%').execute();
  return new Map(rows.map(({ entryId, details }) => [entryId, searchedDetails(details).categories]));
}

/** The database picks the entries for which the other groups of terms hold, and those are tested in turn. */
async function* scan(session: Session, selection: Selection, { cursor, order }: Omit<Paging, "limit">) {
  const { query = [], named = () => [] } = selection.search ?? {};
  const others = query.filter((group) => !group.some(needsScan));
  const candidates = { ...selection, search: others.length > 0 ? { query: others, named } : undefined };
  const groups = await Promise.all(
    query
      .filter((group) => group.some(needsScan))
      .map(async (group) => ({
        matches: await matcherFor([group.filter(needsScan)]),
        alternatives: group.filter((term) => !needsScan(term)),
      })),
  );
  const fields = query
    .flat()
    .flatMap((term) => (term.kind === "pattern" ? term.field : term.kind === "url" ? "url" : []));
  const columns = (["title", "author", "url"] as const).filter((column) => fields.includes(column));
  const giveWay = takingTurns();

  async function among(ids: number[], query: Query): Promise<Set<number>> {
    const within = { ids, afterId: Math.min(...ids) - 1, upToId: Math.max(...ids), withNotices: true };
    const found = selectEntries(session, { userId: selection.userId, search: { query, named }, ...within });
    return new Set((await found.query.select("entries.id").execute()).map(({ id }) => id));
  }

  for (let after = cursor; ; ) {
    const rows = await firstSelected(session, candidates, { limit: STRETCH, cursor: after, order }, columns);
    const last = rows.at(-1);
    if (!last) return;
    const ids = rows.map(({ id }) => id);
    const categories = fields.includes("category") ? await categoriesOf(session, ids) : undefined;
    const passed: (Set<number> | undefined)[] = [];
    for (const { alternatives } of groups)
      passed.push(alternatives.length > 0 ? await among(ids, [alternatives]) : undefined);
    const found: Place[] = [];
    for (const row of rows) {
      const { id, title, author } = row;
      const entry = { title, author, url: shownLink(row.url), categories: categories?.get(id), ...UNASKED };
      if (groups.every(({ matches }, index) => passed[index]?.has(id) || matches(entry))) found.push(row);
      const pause = giveWay();
      if (pause) await pause;
    }
    yield found;
    if (rows.length < STRETCH) return;
    after = cursorAfter(last, order);
  }
}

/** Scans to the end, in the order that an index gives without sorting. */
async function scanAll(session: Session, selection: Selection): Promise<number[]> {
  const hasWords = selection.search?.query.flat().some(({ kind }) => ["text", "category", "has"].includes(kind));
  const ids: number[] = [];
  for await (const found of scan(session, selection, { order: hasWords ? "latest-arrival" : "newest" }))
    for (const { id } of found) ids.push(id);
  return ids;
}

/** The words in SQLite's search index that begin so, or nothing if they are more than `most`. */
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

/** Writes `tern*` as `tern OR terns`. SQLite reads all entries of a prefix at once, but those of words only as needed. */
async function withPrefixesCompleted(session: Session, selection: Selection): Promise<Selection> {
  const { search } = selection;
  if (!search || session.dialect.name !== "sqlite") return selection;
  let left = MOST_COMPLETIONS;
  async function completed(term: Term): Promise<Term[]> {
    if (term.kind !== "text" || !term.prefix || term.words.length > 1 || left === 0) return [term];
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

export async function pageOfIds(session: Session, asked: Selection, paging: Paging) {
  const { limit, order } = paging;
  const selection = await withPrefixesCompleted(session, asked);
  let rows: Place[] = [];
  if (!isScanned(selection)) rows = await firstSelected(session, selection, { ...paging, limit: limit + 1 });
  else for await (const found of scan(session, selection, paging)) if (rows.push(...found) > limit) break;
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { ids: rows.slice(0, limit).map(({ id }) => id), cursor: last ? cursorAfter(last, order) : null };
}

export const countMatching = async (session: Session, selection: Selection): Promise<number> =>
  isScanned(selection) ? (await scanAll(session, selection)).length : countSelected(session, selection);

/** The same entries as a selection that needs no scan. A change makes this first, so that it holds no lock meanwhile. */
export async function afterScan(session: Session, selection: Selection): Promise<Selection> {
  if (!isScanned(selection)) return selection;
  return { userId: selection.userId, ids: await scanAll(session, selection), withNotices: true };
}
