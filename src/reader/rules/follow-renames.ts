// Saved searches and rules go on meaning the same feeds when those get another id, name, address or folder.

import { GodwitError } from "../../errors.js";
import { pluck } from "../../groups.js";
import { nameOf } from "../../lifecycle/change.js";
import { shorten } from "../../lifecycle/items.js";
import { isRule } from "../../model/rule.js";
import type { SavedQuery } from "../../model/saved-query.js";
import { cleanFolder } from "../../query/folders.js";
import { MAX_QUERY_LENGTH, namesFeed, namesFolder, parseQuery, withNames } from "../../query/parse.js";
import { withExceptions } from "../../query/rewrite.js";
import { tagKey } from "../../query/tags.js";
import { queriesOf, updateQuery } from "../../store/queries.js";
import type { Session } from "../../store/store.js";
import { subscriptionNames } from "../../store/subscriptions.js";
import { cleanName } from "../subscriptions/create.js";

/** What a search or rule without a name is called. */
export const defaultName = (query: string): string => cleanName(shorten(query, 100)) ?? query;

async function rewrite(session: Session, userId: number, change: (saved: SavedQuery) => string): Promise<void> {
  for (const saved of await queriesOf(session, userId)) {
    const { id, name, query: before } = saved;
    const query = change(saved);
    if (query !== before)
      await updateQuery(session, id, { name: name === defaultName(before) ? defaultName(query) : name, query });
  }
}

export const followMerge = (session: Session, userId: number, from: number, into: number) =>
  rewrite(session, userId, ({ query }) =>
    withNames(query, "feed", (id) => (/^\d+$/.test(id) && Number(id) === from ? `${into}` : undefined)),
  );

/** Rules go on tagging with a tag that gets another name, and `tag:` goes on finding it. */
export async function followTag(session: Session, userId: number, from: string, to: string): Promise<void> {
  const isRenamed = (name: string | null) => name !== null && tagKey(name) === tagKey(from);
  await rewrite(session, userId, ({ query }) => withNames(query, "tag", (name) => (isRenamed(name) ? to : undefined)));
  for (const { id, tag } of await queriesOf(session, userId))
    if (isRenamed(tag)) await updateQuery(session, id, { tag: to });
}

/** Hiding or sending entries that were not meant does harm. A star or a tag too many does not. */
const mustNotWiden = ({ action, send }: SavedQuery) => action === "read" || send !== null;

const parts = (path: string) => path.split("/").filter((part) => part.trim());

/** A value for `folder:` that means this folder, and no subfolder of that name elsewhere among `folders`. */
const valueFor = (path: string, folders: (string | null)[]) =>
  folders.some((other) => namesFolder(path, other) && !namesFolder(`/${path}`, other)) ? `/${path}` : path;

/** A feed's folder before and after a rename. */
type Filed = { before: string | null; after: string | null };

/** Refuses where a rule would begin to mark other feeds' news read. */
export function followRename(
  session: Session,
  userId: number,
  { folder, name, filed }: { folder: string; name: string | null; filed: Filed[] },
): Promise<void> {
  return rewrite(session, userId, (saved) =>
    withNames(saved.query, "folder", (value, negated) => {
      // Where another folder goes by the same name, the term stays, and `followEdits` adds the feeds that it loses.
      if (!namesFolder(`/${folder}`, value) || filed.some(({ after }) => namesFolder(value, after))) return undefined;
      const path = cleanFolder([name, ...parts(value).slice(parts(folder).length)].join("/"));
      const picksNoMore = (now: string) =>
        filed.every(
          ({ before, after }) => namesFolder(now, after) === negated || namesFolder(value, before) !== negated,
        );
      const choices = path ? [valueFor(path, pluck(filed, "after")), value] : [value];
      const safe = mustNotWiden(saved) ? choices.find(picksNoMore) : choices[0];
      if (safe !== undefined) return safe === value ? undefined : safe;
      throw new GodwitError("conflict", `The rule “${saved.name}” would no longer spare “${folder}”. Change it first.`);
    }),
  );
}

type Feed = Awaited<ReturnType<typeof subscriptionNames>>[number];
type Edit = Pick<Feed, "id"> & Partial<Pick<Feed, "customTitle" | "folder" | "url">>;
type Change = { before: Feed; after: Feed };

const isNamed = (value: string, feed: Feed) => namesFeed(value, { ...feed, title: nameOf(feed) });

/** A value for `feed:` that means this feed alone. `feed:4` also finds "Radio 4", but `feed:04` does not. */
function idValue(id: number, all: Change[]): string {
  let value = `${id}`;
  while (all.some(({ after }) => after.id !== id && isNamed(value, after))) value = `0${value}`;
  return value;
}

/** The outermost folder in this path that `folder:value` means. */
const namedPart = (value: string, folder: string | null) =>
  parts(folder ?? "")
    .map((_, index, names) => cleanFolder(names.slice(0, index + 1).join("/")))
    .find((path) => namesFolder(value, path));

/** The feeds that `folder:value` loses with a folder that is emptied. Moving only some is meant to change a rule's reach. */
function emptied(value: string, all: Change[]): Change[] {
  const live = all.filter(({ before }) => before.role === "feed");
  const left = new Set([...new Set(live.map(({ after }) => after.folder))].map((folder) => namedPart(value, folder)));
  return live.filter(({ before, after }) => {
    const part = before.folder !== after.folder && !namesFolder(value, after.folder) && namedPart(value, before.folder);
    return part && !left.has(part);
  });
}

/** The value that takes the place of one whose feeds have all gone to one other folder. */
function successor(value: string, all: Change[], mayWiden: boolean): string | undefined {
  const moved = emptied(value, all);
  const [path, ...others] = new Set(moved.map(({ after }) => cleanFolder(after.folder)));
  if (!path || others.length > 0) return undefined;
  const folders = all.filter(({ after }) => after.role === "feed").map(({ after }) => after.folder);
  if (folders.some((folder) => namesFolder(value, folder))) return undefined;
  const there = folders.filter((folder) => namesFolder(`/${path}`, folder));
  // Where feeds are moved one by one, those that are there already may have gone ahead of this last one.
  return there.length === moved.length || (moved.length === 1 && mayWiden) ? valueFor(path, folders) : undefined;
}

function keepMeaning(saved: SavedQuery, all: Change[]): string {
  const { name, query } = saved;
  // More ids than this are too long for any query.
  const ids = (changes: Change[]) => changes.slice(0, MAX_QUERY_LENGTH / 5).map(({ after }) => idValue(after.id, all));
  const edited = all.filter(({ before, after }) => before !== after);
  const refiled = withNames(query, "folder", (value, negated) =>
    successor(value, all, negated || !mustNotWiden(saved)),
  );
  const kept = withExceptions(refiled, ({ kind, value }) => {
    if (kind === "folder") return { also: ids(emptied(value, all)), but: [] };
    const lost = edited.filter(({ before, after }) => isNamed(value, before) && !isNamed(value, after));
    const gained = edited.filter(({ before, after }) => !isNamed(value, before) && isNamed(value, after));
    // A search is there to find whatever has that name now.
    return { also: ids(lost), but: isRule(saved) ? ids(gained) : [] };
  });
  if (kept === query || kept.length <= MAX_QUERY_LENGTH) return kept;
  if (!isRule(saved)) return query;
  throw new GodwitError("conflict", `The rule “${name}” would no longer mean the same feeds. Change it first.`);
}

/** To be called before feeds are given another name, address or folder. What is undefined stays as it is. */
export async function followEdits(session: Session, userId: number, edits: Edit[]): Promise<void> {
  if (edits.every(({ customTitle, folder, url }) => [customTitle, folder, url].every((is) => is === undefined))) return;
  const terms = (await queriesOf(session, userId)).flatMap(({ query }) => parseQuery(query).flat());
  if (!terms.some(({ kind }) => kind === "feed" || kind === "folder")) return;
  const byId = new Map(edits.map((edit) => [edit.id, edit]));
  const changeOf = (before: Feed): Change => {
    const { customTitle = before.customTitle, folder = before.folder, url = before.url } = byId.get(before.id) ?? {};
    const isSame = customTitle === before.customTitle && folder === before.folder && url === before.url;
    return { before, after: isSame ? before : { ...before, customTitle, folder, url } };
  };
  const edited = (await subscriptionNames(session, userId, [...byId.keys()])).map(changeOf);
  if (edited.every(({ before, after }) => before === after)) return;
  const all = (await subscriptionNames(session, userId)).map(changeOf);
  await rewrite(session, userId, (saved) => keepMeaning(saved, all));
}
