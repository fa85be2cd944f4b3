import { GodwitError } from "../../errors.js";
import { afterRename, isBelow } from "../../query/folders.js";
import { subscriptionNames, updateSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { renamePublishedFolder } from "../publications/folders.js";
import { followRename } from "../rules/follow-renames.js";
import { cleanName } from "./create.js";

/** Renames a folder and its subfolders, and the rules and published feeds that name them. */
export async function renameFolder({ store, userId }: Context, folder: string, name: string | null): Promise<void> {
  const renamed = cleanName(name);
  await store.write([userId], async (session) => {
    const all = await subscriptionNames(session, userId);
    const after = (own: string | null) =>
      own && isBelow(own, folder) ? cleanName(afterRename(own, folder, renamed)) : own;
    const moving = all.filter((subscription) => isBelow(subscription.folder, folder));
    if (moving.length === 0) throw new GodwitError("not-found", `There is no folder “${folder}”.`);
    await renamePublishedFolder(session, userId, folder, renamed);
    await followRename(session, userId, {
      folder,
      name: renamed,
      filed: all.map((one) => [one.folder, after(one.folder)]),
    });
    for (const { id, folder: own } of moving) await updateSubscription(session, id, { folder: after(own) });
  });
}
