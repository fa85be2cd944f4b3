// Saved searches and rules go on meaning the same feeds when those get another id or folder.
import { shorten } from "../../lifecycle/items.js";
import { renamedFolder, withNames } from "../../query/parse.js";
import { queriesOf, updateQuery } from "../../store/queries.js";
import type { Session } from "../../store/store.js";

async function rewrite(session: Session, userId: number, change: (query: string) => string): Promise<void> {
  for (const { id, name, query: before, action } of await queriesOf(session, userId)) {
    const query = change(before);
    if (query !== before)
      await updateQuery(session, id, { name: name === before ? shorten(query, 100) : name, query, action });
  }
}

export const followMerge = (session: Session, userId: number, from: number, into: number) =>
  rewrite(session, userId, (query) => withNames(query, "feed", (id) => (id === `${from}` ? `${into}` : undefined)));

export const followRename = (session: Session, userId: number, folder: string, name: string | null) =>
  rewrite(session, userId, (query) => withNames(query, "folder", (value) => renamedFolder(value, folder, name)));
