// Keeps published folders in step with a folder's rename, and refuses one that would make more feeds public.
import { GodwitError } from "../../errors.js";
import { afterRename, isBelow } from "../../query/folders.js";
import { publicationsOf } from "../../store/publications.js";
import { shareableOf } from "../../store/shared-entries.js";
import type { Session } from "../../store/store.js";
import { fromRow, save } from "./stored.js";

/** Keeps published folders, and those inside them, with their subscriptions when a folder gets a new name. */
export async function renamePublishedFolder(session: Session, userId: number, folder: string, name: string | null) {
  for (const stored of (await publicationsOf(session, userId)).map(fromRow)) {
    const { source } = stored.details;
    if (source.kind !== "folder" || !isBelow(source.folder, folder)) continue;
    const renamed = afterRename(source.folder, folder, name);
    if (!renamed) continue;
    const joins = (await shareableOf(session, userId)).some(
      (feed) => isBelow(feed.folder, renamed) && !isBelow(feed.folder, folder),
    );
    if (joins) {
      const why = `“${source.folder}” is published as ${stored.name}, so the feeds in “${renamed}” would become public too.`;
      throw new GodwitError("conflict", `${why} Choose another name, or move those feeds into “${source.folder}”.`);
    }
    await save(session, stored, { source: { kind: "folder", folder: renamed } });
  }
}
