import { markSelected } from "../store/marks.js";
import { rulesOf } from "../store/rules.js";
import type { Session } from "../store/store.js";
import { searchOf } from "./selection.js";

/** Marks entries that have just been written, by the very query that a search would run. */
export async function applyRules(
  session: Session,
  arrivals: { subscription: { id: number; userId: number }; added: number[] }[],
) {
  if (arrivals.length === 0) return;
  for (const { userId, query, action } of await rulesOf(
    session,
    arrivals.map(({ subscription }) => subscription.userId),
  )) {
    const own = arrivals.filter(({ subscription }) => subscription.userId === userId);
    const selection = {
      userId,
      subscriptionIds: own.map(({ subscription }) => subscription.id),
      afterId: Math.min(...own.map(({ added }) => added[0] ?? Infinity)) - 1,
      search: await searchOf(session, userId, query),
    };
    // At time 0, so that any mark of the user's is newer.
    await markSelected(session, selection, action, 0);
  }
}
