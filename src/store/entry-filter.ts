import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import type { Query } from "../query/parse.js";
import type { Schema } from "./schema.js";
import type { Session, TextTerm } from "./store.js";

type Term = Query[number][number];

/** The one filter of lists, counts, marking and rules. */
export interface Selection {
  userId: number;
  /** The user's own. */
  subscriptionIds?: number[];
  unread?: boolean;
  starred?: boolean;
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
}

const isText = (term: Term): term is TextTerm => term.kind === "text";
// Literals, since only they let the planner use a partial index.
const flag = (column: "read" | "starred", set: boolean) =>
  sql<SqlBool>`${sql.ref(`entries.${column}`)} = ${sql.lit(Number(set))}`;

function condition({ dialect }: Session, term: Term, { search, afterId = 0 }: Selection): Expression<SqlBool> {
  const unless = (holds: Expression<SqlBool>) => (term.negated ? sql<SqlBool>`not (${holds})` : holds);
  const date = sql`coalesce(entries.published, entries."arrivedAt")`;
  switch (term.kind) {
    case "text": {
      const id = sql.ref(dialect.searchId);
      return unless(
        sql`entries.id in (select ${id} from search where ${dialect.matches([[term]], [])} and ${id} > ${afterId})`,
      );
    }
    case "is":
      return flag(term.value.endsWith("read") ? "read" : "starred", term.value.startsWith("un") === term.negated);
    case "before":
      return unless(sql`${date} < ${term.time}`);
    case "after":
      return unless(sql`${date} >= ${term.time}`);
    default:
      return unless(dialect.oneOf("entries.subscriptionId", search?.named(term) ?? []));
  }
}

export function selectEntries(session: Session, selection: Selection): Selected {
  const { db, dialect } = session;
  const { userId, subscriptionIds, unread, starred, search, afterId, upToId, arrivedSince, arrivedUntil } = selection;
  const groups = search?.query ?? [];
  // Words that must be there go to the index as one search, which then drives the query.
  const wanted = groups.filter((group): group is TextTerm[] => group.every((term) => isText(term) && !term.negated));
  const excluded = groups.filter(
    (group): group is TextTerm[] =>
      wanted.length > 0 && group.length === 1 && group.every((term) => isText(term) && term.negated),
  );
  const driven = new Set<Term[]>([...wanted, ...excluded]);
  const id = wanted.length > 0 ? dialect.searchId : "entries.id";

  const conditions: (Expression<SqlBool> | false | undefined)[] = [
    wanted.length > 0 && sql`${dialect.matches(wanted, excluded.flat())} and entries.id = ${sql.ref(id)}`,
    search && groups.length === 0 && sql`1 = 0`,
    subscriptionIds && dialect.oneOf("entries.subscriptionId", subscriptionIds),
    // A feed's own index is the better one.
    !subscriptionIds && sql`entries."userId" = ${userId}`,
    unread !== undefined && flag("read", !unread),
    starred !== undefined && flag("starred", starred),
    afterId !== undefined && sql`${sql.ref(id)} > ${afterId}`,
    // The plus keeps the planner from scanning by id, as this bound leaves out next to nothing.
    upToId !== undefined && (unread ? sql`+entries.id <= ${upToId}` : sql`${sql.ref(id)} <= ${upToId}`),
    // The lowest such id lets an index pass over the older entries. The pluses keep the planner on the list's own.
    arrivedSince !== undefined &&
      sql`${sql.raw(unread || starred || subscriptionIds ? "+" : "")}entries.id >= (select min(+id) from entries
        where "userId" = ${userId} and "arrivedAt" >= ${arrivedSince}) and +entries."arrivedAt" >= ${arrivedSince}`,
    arrivedUntil !== undefined && sql`+entries."arrivedAt" <= ${arrivedUntil}`,
    !selection.withNotices && !subscriptionIds && sql`entries."noticeId" is null`,
    ...groups
      .filter((group) => !driven.has(group))
      .map(
        (group) =>
          sql<SqlBool>`(${sql.join(
            group.map((term) => condition(session, term, selection)),
            sql` or `,
          )})`,
      ),
  ];
  const from =
    wanted.length > 0 ? db.selectFrom(sql`search`.as("search")).crossJoin("entries") : db.selectFrom("entries");
  const query = (from as Selected["query"]).where(sql<SqlBool>`${sql.join(conditions.filter(Boolean), sql` and `)}`);
  return { query, id };
}
