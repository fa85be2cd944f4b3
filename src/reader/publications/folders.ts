import { publicationsOf } from "../../store/publications.js";
import type { Session } from "../../store/store.js";
import { isInFolder } from "../selection.js";
import { fromRow, save } from "./stored.js";

/** Keeps published folders, and those inside them, with their subscriptions when a folder gets a new name. */
export async function renamePublishedFolder(session: Session, userId: number, folder: string, name: string | null) {
  for (const stored of (await publicationsOf(session, userId)).map(fromRow)) {
    const { source } = stored.details;
    if (source.kind !== "folder" || !isInFolder(source.folder, folder)) continue;
    const below = source.folder.slice(folder.length);
    const renamed = name ? name + below : below.slice(1);
    if (renamed) await save(session, stored, { source: { kind: "folder", folder: renamed } });
  }
}
