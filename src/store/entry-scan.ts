// Finds the entries of any selection. Patterns and `url:` are tested here, a stretch of entries at a time.
import { withoutTracking } from "../formats/tracking.js";
import { matcherFor, UNASKED } from "../query/match.js";
import type { Query } from "../query/parse.js";
import { takingTurns } from "./chunks.js";
import { needsScan, type Selection, selectEntries } from "./entry-filter.js";
import { countSelected, cursorAfter, firstSelected, type Paging, type Place } from "./entry-reads.js";
import { firstWithPrefixes, withPrefixesCompleted } from "./prefix-search.js";
import type { Session } from "./store.js";

/** Entries that are read at once. */
const STRETCH = 1000;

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

async function firstMatching(session: Session, asked: Selection, paging: Paging): Promise<Place[]> {
  if (!isScanned(asked)) return firstWithPrefixes(session, asked, paging);
  const rows: Place[] = [];
  for await (const found of scan(session, await withPrefixesCompleted(session, asked), paging))
    if (rows.push(...found) >= paging.limit) break;
  return rows;
}

export async function pageOfIds(session: Session, selection: Selection, paging: Paging) {
  const { limit, order } = paging;
  const rows = await firstMatching(session, selection, { ...paging, limit: limit + 1 });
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
