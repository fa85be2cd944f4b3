// The methods of `reader.queries`, which keep saved searches and rules.

import { GodwitError, invalid } from "../../errors.js";
import { pluck } from "../../groups.js";
import { isRule } from "../../model/rule.js";
import type { Applied, CheckedQuery, NewQuery, Preview, QueryChanges, SavedQuery } from "../../model/saved-query.js";
import { patternProblem } from "../../query/patterns.js";
import { warningsFor } from "../../query/warnings.js";
import { selectEntries } from "../../store/entry-filter.js";
import { afterScan } from "../../store/entry-scan.js";
import { markSelected } from "../../store/marks.js";
import { deleteQuery, insertQuery, queriesOf, updateQuery } from "../../store/queries.js";
import type { Session } from "../../store/store.js";
import { changeTags } from "../../store/tags.js";
import type { Context } from "../context.js";
import { findDestination } from "../destinations/queue.js";
import { checkedQuery, selectionOf } from "../entries/filter.js";
import { countEntries, search } from "../entries/list.js";
import { newUndoNumber } from "../entries/marks.js";
import { cleanName } from "../subscriptions/create.js";
import { checkedTag } from "../tags/names.js";
import type { ThumbnailOptions } from "../types.js";
import { defaultName } from "./follow-renames.js";

/** Every rule is run whenever entries arrive. */
const MOST_QUERIES = 1000;

/** A rule runs inside each poll's transaction, so only what a search accepts may be stored. */
async function checked(session: Session, userId: number, given: NewQuery, before?: SavedQuery) {
  const { action = null, tag = null, send = null } = given;
  if (action !== null && action !== "read" && action !== "starred")
    throw invalid("A rule marks entries read or starred.");
  // PostgreSQL cannot store NUL.
  const query = given.query.replaceAll("\0", " ").trim();
  const parsed = checkedQuery(query);
  if (parsed.length === 0) throw invalid("That query has no word or condition, so it would match nothing.");
  const problem = await patternProblem(parsed);
  if (problem) throw invalid(problem);
  return {
    name: cleanName(given.name) ?? defaultName(query),
    query,
    action,
    tag: tag === null ? null : checkedTag(tag),
    // An imported rule may name a destination that has yet to be added.
    send: send === null || send === before?.send ? send : (await findDestination(session, userId, send)).name,
  };
}

const withWarnings = async (saved: SavedQuery): Promise<CheckedQuery> => ({
  ...saved,
  warnings: await warningsFor(saved.query),
});

async function find(session: Session, userId: number, id: number): Promise<SavedQuery> {
  const found = (await queriesOf(session, userId)).find((saved) => saved.id === id);
  if (!found) throw new GodwitError("not-found", `There is no saved search or rule ${id}.`);
  return found;
}

/** Oldest first, which is the order that rules run in. */
export const list = ({ store, userId }: Context): Promise<SavedQuery[]> => queriesOf(store, userId);

export const get = ({ store, userId }: Context, id: number): Promise<SavedQuery> => find(store, userId, id);

/** With `action`, `tag` or `send` it is a rule, for the entries that arrive from now on. See its `warnings`. */
export function add({ store, userId }: Context, given: NewQuery): Promise<CheckedQuery> {
  return store.write([userId], async (session) => {
    if ((await queriesOf(session, userId)).length >= MOST_QUERIES)
      throw invalid(`A user may have ${MOST_QUERIES} saved searches and rules at most.`);
    return withWarnings(await insertQuery(session, userId, await checked(session, userId, given)));
  });
}

export function edit({ store, userId }: Context, id: number, changes: QueryChanges): Promise<CheckedQuery> {
  return store.write([userId], async (session) => {
    const before = await find(session, userId, id);
    const { name = before.name, query = before.query, action = before.action, tag = before.tag } = changes;
    // One without a name goes by its new query, also where a form sends the old one back as the name.
    const ownName = name === defaultName(before.query) ? undefined : name;
    const send = changes.send === undefined ? before.send : changes.send;
    const after = await checked(session, userId, { name: ownName, query, action, tag, send }, before);
    return withWarnings(await updateQuery(session, id, after));
  });
}

/** The marks and tags that a rule has set stay. */
export function remove({ store, userId }: Context, id: number): Promise<void> {
  return store.write([userId], async (session) => deleteQuery(session, (await find(session, userId, id)).id));
}

/** A sentence for each term that looks like an operator and is none, and for a pattern that cannot be used. */
export function warnings(_: Context, query: string): Promise<string[]> {
  checkedQuery(query);
  return warningsFor(query);
}

/** What a query matches today, with 10 entries unless told. It changes nothing. */
export async function preview(
  context: Context,
  query: string,
  options: { limit?: number } & ThumbnailOptions = {},
): Promise<Preview> {
  return {
    count: await countEntries(context, { query }),
    unread: await countEntries(context, { query, unread: true }),
    items: (await search(context, query, { ...options, limit: options.limit ?? 10 })).items,
    warnings: await warningsFor(query),
  };
}

/** Runs a rule on the entries that are there already. It marks and tags them, and sends none. */
export async function apply(context: Context, id: number): Promise<Applied> {
  const { store, userId } = context;
  const saved = await find(store, userId, id);
  const { name, query, action, tag } = saved;
  if (!isRule(saved)) throw new GodwitError("conflict", `“${name}” is a saved search, not a rule: it marks nothing.`);
  if (!action && !tag) throw new GodwitError("conflict", `“${name}” only sends, and a rule sends only new entries.`);
  // For a mark alone, only the entries that lack it.
  const lacking = tag ? {} : action === "read" ? { unread: true } : { starred: false };
  const selection = await afterScan(store, await selectionOf(context, { query, ...lacking }));
  const undo = action === "read" ? newUndoNumber() : null;
  const count = await store.write([userId], async (session) => {
    const now = context.now();
    // Found once, as the mark may change what the query finds.
    const rows = await selectEntries(session, selection).query.select(["entries.id", "read", "starred"]).execute();
    const ids = pluck(rows, "id");
    const tagging = tag ? ids.map((entryId) => ({ entryId, name: tag, at: now })) : [];
    const changed = await changeTags(session, userId, tagging, now);
    if (!action) return changed.size;
    await markSelected(session, { userId, ids }, action, now, undo ?? undefined);
    return rows.filter((row) => changed.has(row.id) || !row[action]).length;
  });
  return { count, undo };
}
