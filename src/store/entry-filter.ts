// The one filter of lists, counts and marking, as SQL.
import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { facetOf } from "../query/facets.js";
import type { Query, Term } from "../query/parse.js";
import type { Schema } from "./schema.js";
import type { Session, TextTerm } from "./store.js";
import { IS_KEPT } from "./versions.js";

export interface Selection {
  userId: number;
  /** The user's own. */
  subscriptionIds?: number[];
  exceptSubscriptionIds?: number[];
  /** Only these entries, which are known to be the user's. */
  ids?: number[];
  unread?: boolean;
  starred?: boolean;
  /** Only the starred and the tagged. */
  kept?: boolean;
  /** A `tagKey`. */
  tag?: string;
  search?: {
    query: Query;
    /** The subscriptions that a `feed:` or `folder:` term names. */
    named(term: Extract<Term, { kind: "feed" | "folder" }>): number[];
  };
  afterId?: number;
  upToId?: number;
  arrivedSince?: number;
  arrivedUntil?: number;
  withNotices?: boolean;
}

export interface Selected {
  query: SelectQueryBuilder<Schema, "entries", object>;
  /** The column to order and page by arrival with. The search index gives its ids in order by itself. */
  id: string;
  /** The columns to order and page by place with. */
  place: string[];
}

/** No index answers these, and neither engine has RE2, so entry-scan.ts tests them. */
export const needsScan = (term: Term) => term.kind === "url" || term.kind === "pattern";

/** Categories and enclosures are words of the index too. */
const asWords = (term: Term): Term =>
  term.kind === "category" || term.kind === "has"
    ? { kind: "text", negated: term.negated, words: [facetOf(term)] }
    : term;

const isText = (term: Term): term is TextTerm => term.kind === "text";
// Literals, since only they let the planner use a partial index.
const flag = (column: "read" | "starred" | "duplicate", set: boolean) =>
  sql<SqlBool>`${sql.ref(`entries.${column}`)} = ${sql.lit(Number(set))}`;
const hasTag = (userId: number, key: string) =>
  sql<SqlBool>`"entryTags"."entryId" = entries.id and "entryTags"."userId" = ${userId} and key = ${key} and present = 1`;
/** From their own indexes, since few of all entries are kept. */
const amongKept = (userId: number) =>
  sql<SqlBool>`entries.id in (select id from entries where "userId" = ${userId} and starred = 1
    union all select "entryId" from "entryTags" where "userId" = ${userId} and present = 1)`;

function condition({ dialect }: Session, term: Term, selection: Selection): Expression<SqlBool> {
  const { userId, search, afterId = 0, upToId = Number.MAX_SAFE_INTEGER } = selection;
  const unless = (holds: Expression<SqlBool>) => (term.negated ? sql<SqlBool>`not (${holds})` : holds);
  const date = sql`coalesce(entries.published, entries."arrivedAt")`;
  switch (term.kind) {
    case "text": {
      const id = sql.ref(dialect.searchId);
      return unless(sql`entries.id in (select ${id} from search
        where ${dialect.matches([[term]], [])} and ${id} > cast(${afterId} as bigint) and ${id} <= cast(${upToId} as bigint))`);
    }
    case "tag":
      return unless(sql`exists (select 1 from "entryTags" where ${hasTag(userId, term.value)})`);
    case "is": {
      const column = term.value.replace(/^un/, "") as Parameters<typeof flag>[0];
      return flag(column, (column === term.value) !== term.negated);
    }
    case "before":
      return unless(sql`${date} < ${term.time}`);
    case "after":
      return unless(sql`${date} >= ${term.time}`);
    case "feed":
    case "folder":
      return unless(dialect.oneOf("entries.subscriptionId", search?.named(term) ?? []));
    default:
      throw new Error(`A term of the kind ${term.kind} needs a scan.`);
  }
}

/** The table whose index gives the entries in order, and the groups of terms that it answers. */
function startOf({ db, dialect }: Session, userId: number, groups: Term[][]) {
  const placeIn = (table: string, id: string) => [`${table}.placedAt`, `${table}.datedAt`, id];
  const entries = { from: db.selectFrom("entries"), id: "entries.id", place: placeIn("entries", "entries.id") };
  // Words that must be there go to the index as one search.
  const wanted = groups.filter((group): group is TextTerm[] => group.every((term) => isText(term) && !term.negated));
  if (wanted.length > 0) {
    const excluded = groups.filter(
      (group): group is TextTerm[] => group.length === 1 && group.every((term) => isText(term) && term.negated),
    );
    return {
      ...entries,
      from: db.selectFrom(sql`search`.as("search")).crossJoin("entries"),
      id: dialect.searchId,
      joined: sql<SqlBool>`${dialect.matches(wanted, excluded.flat())} and entries.id = ${sql.ref(dialect.searchId)}`,
      answered: [...wanted, ...excluded] as Term[][],
    };
  }
  for (const group of groups) {
    const [term] = group;
    if (group.length > 1 || term?.kind !== "tag" || term.negated) continue;
    const [from, id] = [db.selectFrom("entryTags").crossJoin("entries"), "entryTags.entryId"];
    return { from, id, place: placeIn("entryTags", id), joined: hasTag(userId, term.value), answered: [group] };
  }
  return { ...entries, joined: undefined, answered: [] as Term[][] };
}

/** The selection must have no term that `needsScan`. */
export function selectEntries(session: Session, selection: Selection): Selected {
  const { dialect } = session;
  const { userId, subscriptionIds, exceptSubscriptionIds, ids, unread, starred, tag, search } = selection;
  const { afterId, upToId, arrivedSince, arrivedUntil } = selection;
  const groups = (search?.query ?? []).map((group) => group.map(asWords));
  if (tag !== undefined) groups.push([{ kind: "tag", negated: false, value: tag }]);
  const { from, id, place, joined, answered } = startOf(session, userId, groups);
  const holds = (term: Term) => condition(session, term, selection);
  const anyOf = (group: Term[]) => sql<SqlBool>`(${sql.join(group.map(holds), sql` or `)})`;

  const conditions: (Expression<SqlBool> | false | undefined)[] = [
    joined,
    search?.query.length === 0 && sql`1 = 0`,
    ids && dialect.oneOf("entries.id", ids),
    subscriptionIds && dialect.oneOf("entries.subscriptionId", subscriptionIds),
    exceptSubscriptionIds && sql`not (${dialect.oneOf("entries.subscriptionId", exceptSubscriptionIds)})`,
    // A feed's own index is the better one, and so are the ids.
    !subscriptionIds && sql`${sql.raw(ids || selection.kept ? "+" : "")}entries."userId" = ${userId}`,
    unread !== undefined && flag("read", !unread),
    starred !== undefined && flag("starred", starred),
    selection.kept && (subscriptionIds ? sql`${IS_KEPT} = 1` : amongKept(userId)),
    afterId !== undefined && sql`${sql.ref(id)} > ${afterId}`,
    // The plus keeps the planner from scanning by id, as this bound leaves out next to nothing.
    upToId !== undefined && (unread ? sql`+entries.id <= ${upToId}` : sql`${sql.ref(id)} <= ${upToId}`),
    // The lowest such id lets an index pass over the older entries. The pluses keep the planner on the list's own.
    arrivedSince !== undefined &&
      sql`${sql.raw(unread || starred || subscriptionIds ? "+" : "")}entries.id >= (select min(+id) from entries
        where "userId" = ${userId} and "arrivedAt" >= ${arrivedSince}) and +entries."arrivedAt" >= ${arrivedSince}`,
    arrivedUntil !== undefined && sql`+entries."arrivedAt" <= ${arrivedUntil}`,
    !selection.withNotices && !subscriptionIds && sql`entries."noticeId" is null`,
    ...groups.filter((group) => !answered.includes(group)).map(anyOf),
  ];
  const query = (from as Selected["query"]).where(sql<SqlBool>`${sql.join(conditions.filter(Boolean), sql` and `)}`);
  return { query, id, place };
}
