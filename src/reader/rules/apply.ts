import { groupBy } from "../../groups.js";
import { parseQuery } from "../../query/parse.js";
import type { Selection } from "../../store/entry-filter.js";
import { markSelected } from "../../store/marks.js";
import { rulesOf } from "../../store/rules.js";
import type { Session } from "../../store/store.js";
import { subscriptionNames } from "../../store/subscriptions.js";
import { searchOf } from "../entries/filter.js";

/** Marks some of a user's entries, by the very query that a search would run. */
export async function runRules(
  session: Session,
  rules: Awaited<ReturnType<typeof rulesOf>>,
  among: Selection & { subscriptionIds: number[] },
): Promise<void> {
  let names: ReturnType<typeof subscriptionNames> | undefined;
  const candidates = () => (names ??= subscriptionNames(session, among.userId, among.subscriptionIds));
  for (const { query, action } of rules) {
    // At time 0, so that any mark of the user's is newer.
    await markSelected(session, { search: await searchOf(parseQuery(query), candidates), ...among }, action, 0);
  }
}

/** Runs their users' rules on entries that have just been written. */
export async function applyRules(
  session: Session,
  arrivals: { subscription: { id: number; userId: number }; added: number[] }[],
  _now: number,
) {
  if (arrivals.length === 0) return;
  const byUser = groupBy(arrivals, ({ subscription }) => subscription.userId);
  for (const [userId, rules] of groupBy(await rulesOf(session, [...byUser.keys()]), (rule) => rule.userId)) {
    const own = byUser.get(userId) ?? [];
    await runRules(session, rules, {
      userId,
      subscriptionIds: own.map(({ subscription }) => subscription.id),
      afterId: Math.min(...own.map(({ added }) => added[0] ?? Infinity)) - 1,
    });
  }
}
