// Saved searches and rules go on meaning the same feeds when those get another id or folder.
import { GodwitError } from "../../errors.js";
import { shorten } from "../../lifecycle/items.js";
import { namesFolder, withNames } from "../../query/parse.js";
import { queriesOf, updateQuery } from "../../store/queries.js";
import type { Session } from "../../store/store.js";
import type { SavedQuery } from "./types.js";

async function rewrite(session: Session, userId: number, change: (saved: SavedQuery) => string): Promise<void> {
  for (const saved of await queriesOf(session, userId)) {
    const { id, name, query: before, action } = saved;
    const query = change(saved);
    if (query !== before)
      await updateQuery(session, id, { name: name === before ? shorten(query, 100) : name, query, action });
  }
}

export const followMerge = (session: Session, userId: number, from: number, into: number) =>
  rewrite(session, userId, ({ query }) => withNames(query, "feed", (id) => (id === `${from}` ? `${into}` : undefined)));

const parts = (path: string) => path.split("/").filter((part) => part.trim());

/** `filed` has each feed's folder before and after. Refuses where a rule would begin to mark other feeds' news read. */
export function followRename(
  session: Session,
  userId: number,
  { folder, name, filed }: { folder: string; name: string | null; filed: [string | null, string | null][] },
): Promise<void> {
  return rewrite(session, userId, (saved) =>
    withNames(saved.query, "folder", (value, negated) => {
      if (!namesFolder(folder, value)) return undefined;
      const renamed = [...parts(name ?? ""), ...parts(value).slice(parts(folder).length)].join("/") || value;
      const picksNoMore = (now: string) =>
        filed.every(([before, after]) => namesFolder(now, after) === negated || namesFolder(value, before) !== negated);
      // Another folder may go by the same name, but for case or accents.
      const stillThere = filed.some(([, after]) => namesFolder(value, after));
      const choices = stillThere ? [value, renamed] : [renamed, value];
      const safe = saved.action === "read" ? choices.find(picksNoMore) : choices[0];
      if (safe !== undefined) return safe === value ? undefined : safe;
      throw new GodwitError("conflict", `The rule “${saved.name}” would no longer spare “${folder}”. Change it first.`);
    }),
  );
}
