// Runs rules on entries as they arrive. Each entry is read once, however many rules there are.
import { addTo, groupBy, pluck } from "../../groups.js";
import type { ArrivalKind } from "../../lifecycle/arrivals.js";
import { nameOf } from "../../lifecycle/change.js";
import { matcherFor, type SearchableEntry } from "../../query/match.js";
import { parseQuery } from "../../query/parse.js";
import { inChunks, takingTurns } from "../../store/chunks.js";
import { searchableRows } from "../../store/entry-reads.js";
import { shownLink } from "../../store/entry-scan.js";
import { markUnasked } from "../../store/marks.js";
import { rulesOf } from "../../store/queries.js";
import { searchedDetails, searchedText } from "../../store/search-text.js";
import type { Session } from "../../store/store.js";
import { subscriptionNames } from "../../store/subscriptions.js";
import { changeTags, type TagChange, tagsOf } from "../../store/tags.js";
import { queueForRule, queueForStars } from "../destinations/queue.js";

type Rule = Awaited<ReturnType<typeof rulesOf>>[number];
type Row = Awaited<ReturnType<typeof searchableRows>>[number];

/** The entries to run rules on, each with whether it is new. Only those are sent anywhere. */
type Arrived = Map<number, boolean>;

function searchable(row: Row, feed: SearchableEntry["feed"], tags: string[]) {
  return {
    ...{ title: row.title, author: row.author, url: shownLink(row.url), date: row.published ?? row.arrivedAt },
    ...{ read: row.read === 1, starred: row.starred === 1, duplicate: row.duplicate === 1, tags, feed },
    ...searchedDetails(row.details),
    // Only if a rule asks, since it is the costly part.
    get text() {
      return searchedText(row);
    },
  };
}

async function runRules(session: Session, userId: number, rules: Rule[], arrived: Arrived, now: number) {
  const tests = await Promise.all(
    rules.map(async (rule) => ({ ...rule, matches: await matcherFor(parseQuery(rule.query)) })),
  );
  const giveWay = takingTurns();
  await inChunks([...arrived.keys()], async (ids) => {
    const rows = await searchableRows(session, ids);
    const tags = await tagsOf(session, ids);
    const names = await subscriptionNames(session, userId, pluck(rows, "subscriptionId"));
    const feeds = new Map(names.map((feed) => [feed.id, { ...feed, title: nameOf(feed) }]));
    const marked = { read: [] as Row[], starred: [] as Row[] };
    const tagged: TagChange[] = [];
    const sent = new Map<string, number[]>();
    for (const row of rows) {
      const feed = feeds.get(row.subscriptionId);
      if (!feed) continue;
      const entry = searchable(row, feed, tags.get(row.id)?.map(({ name }) => name) ?? []);
      for (const { matches, action, tag, send } of tests) {
        const pause = giveWay();
        if (pause) await pause;
        if (!matches(entry)) continue;
        // A mark with a time is the user's own, and stands.
        if (action && !entry[action] && row[`${action}At`] === 0) {
          entry[action] = true;
          marked[action].push(row);
        }
        if (tag && !entry.tags.includes(tag)) {
          entry.tags.push(tag);
          tagged.push({ entryId: row.id, name: tag });
        }
        if (send && arrived.get(row.id) && sent.get(send)?.at(-1) !== row.id) addTo(sent, send, row.id);
      }
    }
    await markUnasked(session, marked.read, "read");
    await markUnasked(session, marked.starred, "starred");
    await changeTags(session, userId, tagged, now);
    for (const [name, entryIds] of sent) await queueForRule(session, userId, name, entryIds, now);
    const newStars = pluck(marked.starred, "id").filter((id) => arrived.get(id));
    await queueForStars(session, userId, newStars, now);
  });
}

/** Runs their users' rules on entries that have just been written, or have just got their whole article. */
export async function applyRules(
  session: Session,
  arrivals: { subscription: { userId: number }; added: number[]; kind: ArrivalKind }[],
  now: number,
): Promise<void> {
  if (arrivals.length === 0) return;
  const byUser = groupBy(arrivals, ({ subscription }) => subscription.userId);
  for (const [userId, rules] of groupBy(await rulesOf(session, [...byUser.keys()]), (rule) => rule.userId)) {
    const own = byUser.get(userId) ?? [];
    const arrived = own.flatMap(({ added, kind }) => added.map((id) => [id, kind === "new"] as const));
    await runRules(session, userId, rules, new Map(arrived), now);
  }
}
