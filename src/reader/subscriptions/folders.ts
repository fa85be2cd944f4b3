// Renames folders and moves feeds between them, with the rules and published feeds that name them.
import { GodwitError } from "../../errors.js";
import { afterRename, isBelow } from "../../query/folders.js";
import type { Session } from "../../store/store.js";
import { subscriptionNames, updateSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { renamePublishedFolder } from "../publications/folders.js";
import { freezeEnded } from "../publications/shared.js";
import { followEdits, followRename } from "../rules/follow-renames.js";
import type { FeedRef } from "../types.js";
import { checkedFolder, cleanName } from "./create.js";
import { findSubscription } from "./list.js";

async function move(session: Session, userId: number, moves: { id: number; folder: string | null }[]) {
  await followEdits(session, userId, moves);
  for (const { id, folder } of moves) await updateSubscription(session, id, { folder });
}

/** Renames a folder and its subfolders, and the rules and published feeds that name them. */
export async function renameFolder({ store, userId, now }: Context, folder: string, name: string | null) {
  const renamed = checkedFolder(name);
  await store.write([userId], async (session) => {
    const all = await subscriptionNames(session, userId);
    const after = (own: string | null) =>
      own && isBelow(own, folder) ? cleanName(afterRename(own, folder, renamed)) : own;
    const moves = all
      .filter((one) => isBelow(one.folder, folder))
      .map(({ id, folder }) => ({ id, folder: after(folder) }));
    if (moves.length === 0) throw new GodwitError("not-found", `There is no folder “${folder}”.`);
    await freezeEnded(session, [userId], now());
    await renamePublishedFolder(session, userId, folder, renamed);
    const filed = all.map((one) => ({ before: one.folder, after: after(one.folder) }));
    await followRename(session, userId, { folder, name: renamed, filed });
    await move(session, userId, moves);
  });
}

/** Moves the feeds in one step, so that rules see where all of a folder's feeds went. */
export async function moveToFolder(context: Context, feeds: FeedRef[], name: string | null): Promise<void> {
  const folder = checkedFolder(name);
  await context.store.write([context.userId], async (session) => {
    await freezeEnded(session, [context.userId], context.now());
    const moves = [];
    for (const ref of feeds) moves.push({ id: (await findSubscription(context, ref, session)).id, folder });
    await move(session, context.userId, moves);
  });
}
