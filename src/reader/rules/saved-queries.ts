import { GodwitError, invalid } from "../../errors.js";
import { shorten } from "../../lifecycle/items.js";
import { markSelected } from "../../store/marks.js";
import { deleteQuery, insertQuery, queriesOf, updateQuery } from "../../store/queries.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { checkedQuery, selectionOf } from "../entries/filter.js";
import { countEntries, search, type ThumbnailOptions } from "../entries/list.js";
import { markAllRead } from "../entries/marks.js";
import { cleanName } from "../subscriptions/create.js";
import type { Applied, NewQuery, Preview, QueryChanges, SavedQuery } from "./types.js";

/** Every rule is run whenever entries arrive. */
const MOST_QUERIES = 1000;

/** What one without a name is called. */
export const defaultName = (query: string): string => cleanName(shorten(query, 100)) ?? query;

/** A rule runs inside each poll's transaction, so only what a search accepts may be stored. */
function checked(given: NewQuery): Omit<SavedQuery, "id"> {
  const { action = null } = given;
  if (action !== null && action !== "read" && action !== "starred")
    throw invalid("A rule marks entries read or starred.");
  // PostgreSQL cannot store NUL.
  const query = given.query.replaceAll("\0", " ").trim();
  if (checkedQuery(query).length === 0)
    throw invalid("That query has no word or condition, so it would match nothing.");
  return {
    name: cleanName(given.name) ?? defaultName(query),
    query,
    action,
    tag: given.tag ?? null,
    send: given.send ?? null,
  };
}

async function find(session: Session, userId: number, id: number): Promise<SavedQuery> {
  const found = (await queriesOf(session, userId)).find((saved) => saved.id === id);
  if (!found) throw new GodwitError("not-found", `There is no saved search or rule ${id}.`);
  return found;
}

const list = ({ store, userId }: Context): Promise<SavedQuery[]> => queriesOf(store, userId);

const get = ({ store, userId }: Context, id: number): Promise<SavedQuery> => find(store, userId, id);

function add({ store, userId }: Context, given: NewQuery): Promise<SavedQuery> {
  return store.write([userId], async (session) => {
    if ((await queriesOf(session, userId)).length >= MOST_QUERIES)
      throw invalid(`A user may have ${MOST_QUERIES} saved searches and rules at most.`);
    return insertQuery(session, userId, checked(given));
  });
}

function edit({ store, userId }: Context, id: number, changes: QueryChanges): Promise<SavedQuery> {
  return store.write([userId], async (session) => {
    const before = await find(session, userId, id);
    const { name = before.name, query = before.query, action = before.action } = changes;
    // One without a name goes by its new query, also where a form sends the old one back as the name.
    const ownName = name === defaultName(before.query) ? undefined : name;
    return updateQuery(session, id, checked({ name: ownName, query, action }));
  });
}

function remove({ store, userId }: Context, id: number): Promise<void> {
  return store.write([userId], async (session) => deleteQuery(session, (await find(session, userId, id)).id));
}

async function preview(
  context: Context,
  query: string,
  options: { limit?: number } & ThumbnailOptions = {},
): Promise<Preview> {
  return {
    count: await countEntries(context, { query }),
    unread: await countEntries(context, { query, unread: true }),
    items: (await search(context, query, { ...options, limit: options.limit ?? 10 })).items,
  };
}

async function apply(context: Context, id: number): Promise<Applied> {
  const { store, userId } = context;
  const { name, query, action } = await find(store, userId, id);
  if (!action) throw new GodwitError("conflict", `“${name}” is a saved search, not a rule: it marks nothing.`);
  if (action === "read") return markAllRead(context, { query });
  const selection = await selectionOf(context, { query });
  const count = await store.write([userId], (session) => markSelected(session, selection, action, context.now()));
  return { count, undo: null };
}

/** The methods of `reader.queries`. `reader.search(saved.query)` lists one's entries. */
export const queries = {
  /** Oldest first, which is the order that rules run in. */
  list,
  get,
  /** With an `action` it is a rule, which marks the entries that arrive from now on. */
  add,
  edit,
  /** The marks that a rule has made stay. */
  remove,
  /** What a query matches today, with 10 entries unless told. It changes nothing. */
  preview,
  /** Runs a rule on the entries that are there already. */
  apply,
};
