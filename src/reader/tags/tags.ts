// The methods of `reader.tags`. A tag is there for as long as an entry has it.
import { GodwitError, invalid } from "../../errors.js";
import { tagKey } from "../../query/tags.js";
import { currentIds, ownIds } from "../../store/entry-reads.js";
import { changeTags, tagCounts, taggedWith } from "../../store/tags.js";
import type { Context } from "../context.js";
import { timeOf } from "../entries/filter.js";
import { followTag } from "../rules/follow-renames.js";
import { checkedTag } from "./names.js";

export interface EntryTag {
  name: string;
  /** The entries that have it. */
  count: number;
  unread: number;
}

export interface TagChanges {
  add?: string[];
  remove?: string[];
  /** When a change was made earlier, offline. It does not undo a newer one. */
  at?: Date;
}

export interface Tagged {
  /** How many of the ids were those of entries. */
  tagged: number;
  unknown: number[];
}

const MOST_NAMES = 100;

/** By name. */
export const list = ({ store, userId }: Context): Promise<EntryTag[]> => tagCounts(store, userId);

/**
 * Puts tags on entries and takes them off. Case does not count. Unknown ids are returned, and the others are changed.
 *
 * @example
 * await reader.tags.change([12, 15], { add: ["recipes"], remove: ["later"] });
 */
export async function change(
  context: Context,
  given: number[],
  { add = [], remove = [], at }: TagChanges,
): Promise<Tagged> {
  const { store, userId } = context;
  if (![add, remove].every(Array.isArray)) throw invalid("add and remove are lists of tags.");
  if (add.length + remove.length > MOST_NAMES) throw invalid(`One change may name ${MOST_NAMES} tags at most.`);
  const [added, removed] = [add.map(checkedTag), remove.map(checkedTag)];
  const both = added.find((name) => removed.some((other) => tagKey(other) === tagKey(name)));
  if (both) throw invalid(`The tag “${both}” cannot be both added and removed.`);
  const madeAt = timeOf("The change's time", at);
  const safeIds = given.map((id) => (Number.isSafeInteger(id) ? id : 0));
  return store.write([userId], async (session) => {
    const now = context.now();
    const ids = await currentIds(session, safeIds);
    const known = new Set(await ownIds(session, userId, ids));
    const changes = [...added, ...removed].flatMap((name) =>
      [...known].map((entryId) => ({ entryId, name, present: added.includes(name), at: madeAt ?? now })),
    );
    await changeTags(session, userId, changes, now);
    return { tagged: known.size, unknown: given.filter((_, index) => !known.has(ids[index] ?? 0)) };
  });
}

/** Takes a tag off all its entries, and puts `to` on them if that is given. Gives their number. */
function replaceTag({ store, userId, now }: Context, from: string, to?: string): Promise<number> {
  return store.write([userId], async (session) => {
    const at = now();
    const ids = await taggedWith(session, userId, from);
    if (ids.length === 0) throw new GodwitError("not-found", `There is no tag “${from}”.`);
    const onAll = (name: string, present: boolean) => ids.map((entryId) => ({ entryId, name, present, at }));
    await changeTags(session, userId, onAll(from, false), at);
    if (to) {
      await changeTags(session, userId, onAll(to, true), at);
      await followTag(session, userId, from, to);
    }
    return ids.length;
  });
}

/** Also in rules and saved searches. Two tags with the same name become one. Gives the number of entries. */
export const rename = (context: Context, name: string, newName: string): Promise<number> =>
  replaceTag(context, checkedTag(name), checkedTag(newName));

/** Takes a tag off all entries, and gives their number. A rule that sets it goes on doing so. */
export const remove = (context: Context, name: string): Promise<number> => replaceTag(context, checkedTag(name));
