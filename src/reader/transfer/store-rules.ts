// Stores the destinations, saved searches and rules of an import, with the ids that their feeds have here.
import { nameOf } from "../../lifecycle/change.js";
import { shorten } from "../../lifecycle/items.js";
import type { NewQuery } from "../../model/saved-query.js";
import { namesFeed, withNames } from "../../query/parse.js";
import { destinationsOf, insertDestination } from "../../store/destinations.js";
import { subscriptionNames } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { checkedDestination, checkRoom } from "../destinations/checks.js";
import { isNamed } from "../destinations/queue.js";
import * as saved from "../rules/saved-queries.js";
import type { RecordOf } from "./export-format.js";
import { type Intake, refusalOf, type SourceFeed, titleOf } from "./staging.js";

const NO_ACTIONS = { action: null, tag: null, send: null };
const actionsOf = ({ action, tag, send }: NewQuery) => JSON.stringify([action, tag, send]);

/** Throws if it is left out. It has no right to private addresses until the user tests it. */
async function restoreDestination({ store, userId, now }: Context, record: RecordOf<"destination">): Promise<void> {
  const { signing, login, ...secrets } = record.secrets;
  const given = { ...record, ...secrets, login: login && { name: login.username, password: login.password } };
  const values = checkedDestination(given, signing);
  await store.write([userId], async (session) => {
    const existing = await destinationsOf(session, userId);
    if (existing.some((one) => isNamed(one, values.name) && one.kind === values.kind && one.url === values.url)) return;
    checkRoom(existing, values.name);
    await insertDestination(session, { ...values, userId, private: null, createdAt: now() });
  });
}

/** Gives the names of those that are here now. A rule that named any other would send to the wrong place. */
async function placeDestinations(context: Context, { destinations, skipped }: Intake) {
  const names = new Set<string>();
  for (const destination of destinations) {
    const reason = await refusalOf(() => restoreDestination(context, destination));
    if (reason) skipped.push({ title: destination.name, reason });
    else names.add(destination.name);
  }
  return names;
}

export async function placeRules(context: Context, intake: Intake): Promise<void> {
  const { queries, rules, feeds, skipped } = intake;
  const destinations = await placeDestinations(context, intake);
  if (queries.length + rules.length === 0) return;
  const had = await saved.list(context);
  const here = await subscriptionNames(context.store, context.userId);

  /** `feed:4` also finds "Radio 4", which `feed:04` does not. */
  function idValue(id: number, zeros: string): string {
    const value = zeros + id;
    const findsAnother = here.some((feed) => feed.id !== id && namesFeed(value, { ...feed, title: nameOf(feed) }));
    return findsAnother ? idValue(id, `${zeros}0`) : value;
  }

  /** Gives the reason where it is refused. */
  async function add(given: NewQuery): Promise<string | undefined> {
    const isSame = (own: NewQuery) => own.name === given.name || actionsOf(own) === actionsOf(given);
    if (had.some((own) => own.query === given.query && isSame(own))) return undefined;
    return refusalOf(async () => had.push(await saved.add(context, given)));
  }

  for (const { type, ...given } of queries) {
    let lost: string | undefined;
    const query = withNames(given.query, "feed", (value) => {
      if (!/^\d+$/.test(value)) return undefined;
      const id = feeds.get(`${Number(value)}`)?.subscriptionId;
      if (id !== undefined) return id === Number(value) ? undefined : idValue(id, "");
      const named = ({ record }: SourceFeed) => record && namesFeed(value, { ...record, title: nameOf(record) });
      if (![...feeds.values()].some(named)) lost = value;
      return undefined;
    });
    const name = given.name === given.query ? query : given.name;
    const send = given.send && destinations.has(given.send) ? given.send : null;
    const before = had.length;
    // Here that id may be another feed's.
    let reason = await add({ ...given, name, query, send, ...(lost && NO_ACTIONS) });
    if (lost && had.length > before && actionsOf(given) !== actionsOf({ query, ...NO_ACTIONS }))
      reason = `This rule names feed ${lost}, which is not in the export, so it is now a saved search.`;
    if (reason) skipped.push({ title: name, reason });
    else if (send !== given.send && had.length > before)
      intake.notes.push({ title: name, reason: `Left behind: sending to “${given.send}”, which was not imported.` });
  }

  const termsFor = ({ subscriptionId: id }: SourceFeed) => (id ? [`feed:${idValue(id, "0")}`] : []);
  for (const { from, feed, folder, except = [], written, query, action = null, tag = null } of rules) {
    if (feed && (feed.refusal || !feed.subscriptionId)) continue;
    const title = feed ? titleOf(feed) : (folder ?? tag ?? "All feeds");
    const scope = [
      ...(feed ? termsFor(feed) : []),
      ...(folder ? [withNames("folder:-", "folder", () => `/${folder}`)] : []),
      ...except.flatMap(termsFor).map((term) => `-${term}`),
    ];
    const name = shorten(`${title}: ${from}'s ${written}`, 200);
    const why =
      query === undefined
        ? "No search of Godwit's means the same."
        : await add({ name, query: [...scope, query].join(" ").trim(), action, tag, send: null });
    if (why) intake.notes.push({ title, reason: `Left behind: the ${shorten(written, 500)}. ${why}` });
  }
}
