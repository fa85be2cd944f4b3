// Marks entries read once they are older than their feed's `expireAfter`.
import { MINUTE } from "../../duration.js";
import { markUnasked } from "../../store/marks.js";
import { expiredEntries, expiringFeeds } from "../../store/volume.js";
import type { Context } from "../context.js";

/** For the context's user, or for `everyone`. Gives the number marked. It writes only where some have expired. */
export async function expireEntries(context: Context, { everyone = false } = {}): Promise<number> {
  const { store } = context;
  let marked = 0;
  for (const { id, userId, minutes } of await expiringFeeds(store)) {
    if (!everyone && userId !== context.userId) continue;
    const before = Math.max(0, context.now() - minutes * MINUTE);
    if (!(await expiredEntries(store, id, before).limit(1).executeTakeFirst())) continue;
    marked += await store.write([userId], async (session) =>
      markUnasked(session, await expiredEntries(session, id, before).execute(), "read"),
    );
  }
  return marked;
}
