// What the subscribers of one feed will see when another takes its place.

import type { Entry, Feed } from "../formats/model.js";
import { parseWebUrl } from "../formats/urls.js";
import { groupBy } from "../groups.js";
import { createFinding, type Fault, type Finding, quote, type Repeat } from "./finding.js";
import { dateOf, findRepeats, keyOf, type Pair } from "./pairing.js";

const EXAMPLES = 3;
const NOTHING_SHARED =
  "The new feed has none of the old one's entries, so their ids cannot be compared. Check that these are the right feeds.";

const entries = (count: number) => `${count} ${count === 1 ? "entry" : "entries"}`;
const nameOf = (entry: Entry) => quote(entry.title ?? keyOf(entry));

function someOf<T>(all: T[], describe: (one: T) => string): string {
  const more = all.length > EXAMPLES ? `; and ${all.length - EXAMPLES} more` : "";
  return all.slice(0, EXAMPLES).map(describe).join("; ") + more;
}

/**
 * What subscribers of `oldFeed` will see in an ordinary reader, which knows an entry by its id or else its link, once
 * `newFeed` takes its place. None means that they will see only the new posts.
 * @example compareFeeds(parseFeed(deployed), parseFeed(built)).some(({ level }) => level === "error")
 */
export function compareFeeds(oldFeed: Feed, newFeed: Feed): Finding[] {
  const repeats = findRepeats(oldFeed.entries, newFeed.entries);
  const oldByKey = groupBy(oldFeed.entries, keyOf);
  const kept = [...groupBy(newFeed.entries, keyOf)].flatMap(([key, [after, sharer]]): Pair[] => {
    const [before, oldSharer] = oldByKey.get(key) ?? [];
    return before && !sharer && !oldSharer ? [[before, after]] : [];
  });
  const repeated = new Set(repeats.map(([, after]) => after));
  const unseen = newFeed.entries.filter((entry) => !oldByKey.has(keyOf(entry)) && !repeated.has(entry));
  const sharesNothing = unseen.length === newFeed.entries.length && oldFeed.entries.length > 0;
  return [
    repeatedEntries(repeats),
    changedId(oldFeed, newFeed),
    reusedIds(kept.filter(isOtherPost)),
    changedEnclosures([...kept.filter((pair) => !isOtherPost(pair)), ...repeats]),
    olderEntries(oldFeed.entries, unseen),
    sharesNothing ? createFinding("nothing-shared", NOTHING_SHARED) : undefined,
  ].filter((finding) => finding !== undefined);
}

const REASONS: Record<Repeat["reasons"][number], string> = {
  scheme: "the scheme changed",
  domain: "the domain changed",
  slash: "a closing slash came or went",
  engine: "the ids are built another way, as after a change of engine",
};

/** Which parts of an id have changed. */
function reasonsFor(oldId: string, newId: string): Repeat["reasons"] {
  const [before, after] = [parseWebUrl(oldId), parseWebUrl(newId)];
  if (!before || !after) {
    const rest = (id: string) => /^tag:[^,]*(,.*)/s.exec(id)?.[1];
    return [rest(oldId) && rest(oldId) === rest(newId) ? "domain" : "engine"];
  }
  const rest = ({ pathname, search, hash }: URL) => pathname.replace(/\/$/, "") + search + hash;
  const reasons: Repeat["reasons"] = [];
  if (before.protocol !== after.protocol) reasons.push("scheme");
  if (before.host !== after.host) reasons.push("domain");
  if (rest(before) === rest(after) && before.pathname !== after.pathname) reasons.push("slash");
  return rest(before) !== rest(after) || reasons.length === 0 ? [...reasons, "engine"] : reasons;
}

function repeatedEntries(pairs: Pair[]): Finding | undefined {
  if (pairs.length === 0) return undefined;
  const repeats = pairs.map(([before, after]): Repeat => {
    const [oldId, newId] = [keyOf(before), keyOf(after)];
    return { title: after.title, oldId, newId, reasons: reasonsFor(oldId, newId) };
  });
  const reasons = repeats.flatMap((repeat) => repeat.reasons);
  const why = [...groupBy(reasons, (reason) => reason)]
    .map(([reason, { length }]) => REASONS[reason] + (length < repeats.length ? ` (${length})` : ""))
    .join(", and ");
  const lacksIds = pairs.some(([before]) => !before.id) ? " Where an old entry had no id, its link was its id." : "";
  const keep = someOf(repeats, ({ title, oldId, newId }) => `${quote(oldId)} for ${quote(title ?? newId)}`);
  const message = `Subscribers will see ${entries(repeats.length)} again, as new: ${why}.${lacksIds} Keep the old ids: ${keep}.`;
  return createFinding("entries-repeat", message, { count: repeats.length, repeats });
}

/** RSS 1.0's `rdf:about` is an address, not a permanent id. */
const idOf = ({ format, version, id }: Feed) => (format === "rss" && /^(?:1\.0|0\.90)$/.test(version) ? undefined : id);

function changedId(oldFeed: Feed, newFeed: Feed): Finding | undefined {
  const ids = [
    [idOf(oldFeed), newFeed.id],
    [oldFeed.podcast?.guid, newFeed.podcast?.guid],
  ];
  const isKept = (id: string) => id === newFeed.id || id === newFeed.podcast?.guid;
  const lost = ids.filter(([before]) => before && !isKept(before));
  const [before, after] = lost.find(([, after]) => after) ?? lost[0] ?? [];
  if (!before) return undefined;
  const [from, to] = [quote(before), quote(after)];
  const [code, fault]: Fault = after
    ? ["id-changed", `changes from ${from} to ${to}. Readers take it for another feed: keep the old id.`]
    : ["id-dropped", `${from} is gone, so readers cannot be sure that this is the same feed. Keep it.`];
  return createFinding(code, `The feed's id ${fault}`);
}

/** An edit leaves at least one of the title, the date and the link as it was. */
function isOtherPost([before, after]: Pair): boolean {
  const differs = <T>(one: T | undefined, other: T | undefined) =>
    one !== undefined && other !== undefined && one !== other;
  return differs(before.title, after.title) && differs(dateOf(before), dateOf(after)) && differs(before.url, after.url);
}

function reusedIds(pairs: Pair[]): Finding | undefined {
  if (pairs.length === 0) return undefined;
  const which = someOf(pairs, ([before, after]) => `${nameOf(after)} has the id of ${nameOf(before)}`);
  const message = `Subscribers will miss ${entries(pairs.length)}, as an id is used again: ${which}. Give each a new id.`;
  return createFinding("id-reused", message, { count: pairs.length });
}

/** Without the pictures that the parser takes from Media RSS. */
function filesOf({ enclosures, media }: Entry): string[] {
  const pictures = new Set(
    media?.contents.filter(({ type, medium }) => (medium ?? type ?? "image").startsWith("image")).map(({ url }) => url),
  );
  return enclosures
    .filter(({ url, type }) => !pictures.has(url) || /^(?:audio|video)/.test(type ?? ""))
    .map(({ url }) => url);
}

function changedEnclosures(pairs: Pair[]): Finding | undefined {
  const changes = pairs.flatMap(([before, after]) => {
    const present = new Set(after.enclosures.map(({ url }) => url));
    const lost = filesOf(before).find((url) => !present.has(url));
    return lost ? [{ lost, now: filesOf(after)[0] }] : [];
  });
  if (changes.length === 0) return undefined;
  // A query may hold a listener's token, so it is shown only where it is the change.
  const which = someOf(changes, ({ lost, now }) => {
    const [from, to] = [lost, now].map((url) => url?.replace(/\?.*/s, ""));
    return from === to
      ? `${quote(from)} has another query`
      : `${quote(from)} ${to ? `becomes ${quote(to)}` : "is gone"}`;
  });
  const harm = "Podcast apps may download a changed one again. Keep the old addresses, or keep them working.";
  const message = `The enclosure changes in ${entries(changes.length)}: ${which}. ${harm}`;
  return createFinding("enclosure-changed", message, { count: changes.length });
}

/** Some engines list the whole archive where others list the last ten posts. */
function olderEntries(oldEntries: Entry[], unseen: Entry[]): Finding | undefined {
  const oldest = oldEntries.reduce((least, entry) => Math.min(least, dateOf(entry) ?? least), Infinity);
  const { length } = unseen.filter((entry) => oldest < Infinity && (dateOf(entry) ?? oldest) < oldest);
  if (length === 0) return undefined;
  const harm = "Subscribers who never had those, or whose reader has forgotten them, will see them as new.";
  const message = `The new feed reaches further back than the old one, by ${entries(length)}. ${harm} List fewer.`;
  return createFinding("older-entries", message, { count: length });
}
