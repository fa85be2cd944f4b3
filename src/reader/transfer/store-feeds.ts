// Finds or makes a subscription for each feed of an import.

import { HOUR } from "../../duration.js";
import { GodwitError, isForeseen } from "../../errors.js";
import { isWebUrl } from "../../formats/urls.js";
import { addTo } from "../../groups.js";
import { parseAddress } from "../../http/url.js";
import { beginChange, stop } from "../../lifecycle/change.js";
import { pause } from "../../lifecycle/decisions.js";
import { keyOf, shorten } from "../../lifecycle/items.js";
import type { Change } from "../../lifecycle/types.js";
import { changedSettings } from "../../model/feed-settings.js";
import { inChunks } from "../../store/chunks.js";
import { addHistory } from "../../store/history.js";
import { restorePast, restoreSubscription } from "../../store/import-writes.js";
import { insertNotice } from "../../store/notices.js";
import type { Session } from "../../store/store.js";
import * as stored from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { settlePrivate } from "../outgoing.js";
import { followEdits } from "../rules/follow-renames.js";
import { checkedFolder, checkLength, cleanName, startSubscription } from "../subscriptions/create.js";
import type { RecordOf } from "./export-format.js";
import { type Options, optionsFor, optionsLacking } from "./feed-options.js";
import { type Intake, type SourceFeed, titleOf } from "./staging.js";

type Subscription = stored.StoredSubscription;

interface Located {
  feed: SourceFeed;
  url: string;
  options?: Options;
  private: boolean;
  refusal?: string;
}

const nameIn = (name: string | undefined) => cleanName(name && shorten(name, 499));
const folderIn = (folder: string | undefined) => checkedFolder(nameIn(folder));

/** Rights come from this database alone, whatever the source says. */
async function locate(context: Context, feed: SourceFeed, hosts: Map<string, Promise<boolean>>): Promise<Located> {
  const role = feed.record?.role;
  if (role === "notices") return { feed, url: "godwit:notices", private: false };
  // Stars of a feed with no address need a name to be found by again. What stood there may be a command with secrets.
  const nowhere =
    role && feed.address.startsWith("godwit:stars/") ? feed.address : `godwit:stars/${keyOf(feed.address)}`;
  const located: Located = { feed, url: nowhere, private: false, refusal: feed.refusal };
  try {
    if (feed.typed ? feed.refusal && !isWebUrl(feed.address) : !/^(?:https?|feed):/i.test(feed.address)) {
      throw new GodwitError("invalid-url", "Its address is not an http or https URL.");
    }
    const { url, credentials } = parseAddress(feed.address);
    checkLength(url);
    const { hostname } = new URL(url);
    located.url = url;
    if (!feed.subscribe || feed.refusal) return located;
    located.options = await optionsFor(feed, url, credentials);
    const isPrivate = hosts.get(hostname) ?? settlePrivate(context, url);
    hosts.set(hostname, isPrivate);
    return { ...located, private: await isPrivate };
  } catch (error) {
    if (!isForeseen(error)) throw error;
    return { ...located, refusal: feed.refusal ?? error.message };
  }
}

/** The user's subscriptions by each address that they have had, those at it today first. */
function byAddress(all: Subscription[]): Map<string, Subscription[]> {
  const ids = new Map(all.map((subscription) => [subscription.id, subscription]));
  const found = new Map<string, Subscription[]>();
  for (const former of [false, true]) {
    for (const { id, mergedInto, url, pollState } of all) {
      const today = ids.get(mergedInto ?? id);
      for (const address of former ? (pollState.identity.formerUrls ?? []) : [url]) {
        if (today) addTo(found, address, today);
      }
    }
  }
  return found;
}

function choose(candidates: Subscription[], { record }: SourceFeed): Subscription | undefined {
  const feeds = candidates.filter(({ role }) => role === "feed");
  // An export may hold two feeds that had one address, one after the other.
  const sameId = feeds.find(({ permanentId }) => record && permanentId === record.permanentId);
  return sameId ?? feeds.find(({ status }) => status === "active") ?? feeds[0] ?? candidates[0];
}

/** A poll would bring as unread what the source has purged, so a new feed waits. Not for ever: the import may be killed. */
function hold(subscription: Subscription, now: number): Change {
  const change = beginChange(subscription);
  change.next.nextPollAt = now + HOUR;
  Object.assign(change.next.pollState.schedule, { awaitsImport: true, reason: "When the import has finished." });
  return change;
}

interface Placing {
  session: Session;
  userId: number;
  now: number;
  intake: Intake;
  /** More than feeds is to be stored, so new ones wait. */
  holds: boolean;
}

/** A subscription that has just been made has no notices or hub that a change would concern. */
async function changeNew({ session, now }: Placing, subscription: Subscription, { next, history }: Change) {
  await stored.saveFeedState(session, subscription, next);
  await addHistory(session, subscription.id, history, now);
}

async function create(placing: Placing, located: Located, follow: boolean): Promise<number> {
  const { session, userId, now, holds } = placing;
  const { feed, url, options } = located;
  const siteUrl = feed.siteUrl && feed.siteUrl.length <= 2048 ? feed.siteUrl : null;
  const given = { userId, url, siteUrl, title: nameIn(feed.title), customTitle: nameIn(feed.customTitle) };
  if (!follow) {
    const title = given.title ?? (url.startsWith("godwit:") ? "Imported stars" : null);
    return (await stored.insertSubscription(session, { ...given, title, role: "removed", private: false }, now)).id;
  }
  const columns = { private: located.private, folder: folderIn(feed.folder), ...given, ...options?.columns };
  const subscription = await startSubscription(session, columns, now);
  const change = feed.paused ? pause(subscription) : holds ? hold(subscription, now) : beginChange(subscription);
  change.next.interval = options?.interval ?? null;
  if (feed.paused || holds || options?.interval) await changeNew(placing, subscription, change);
  return subscription.id;
}

async function restore(placing: Placing, located: Located, record: RecordOf<"subscription">, removed?: number) {
  const { session, userId, now } = placing;
  const { type, id: formerId, notices, credentials, siteHeaders, settings, pollState, ...columns } = record;
  const role = record.role === "feed" && located.url.startsWith("godwit:") ? "removed" : record.role;
  const row = {
    ...columns,
    ...{ userId, role, url: located.url, private: Number(located.private), pollState: JSON.stringify(pollState) },
    credentials: credentials && JSON.stringify(credentials),
    siteHeaders: siteHeaders && JSON.stringify(siteHeaders),
    settings: JSON.stringify(changedSettings(settings)),
  };
  const subscription = await restoreSubscription(session, row, removed);
  if (role !== "feed") return subscription.id;
  if (subscription.status === "active") {
    const change = hold(subscription, now);
    if (located.refusal) stop(change, "paused", located.refusal);
    await changeNew(placing, subscription, change);
  }
  for (const { id: notice, kind, message, details, createdAt } of notices) {
    const made = await insertNotice(session, subscription, { kind, message, ...details }, createdAt);
    placing.intake.noticeIds.set(notice, made.id);
  }
  return subscription.id;
}

/** Gives the folder that it is in afterwards. */
async function fillNames({ session }: Placing, found: Subscription, feed: SourceFeed): Promise<string | null> {
  if (!feed.namesExisting) return found.folder;
  // A folder may be published.
  const folder = found.folder ?? (found.settings.shareable ? null : folderIn(feed.folder));
  const customTitle = found.customTitle ?? nameIn(feed.customTitle);
  if (folder !== found.folder || customTitle !== found.customTitle) {
    await followEdits(session, found.userId, [{ id: found.id, folder, customTitle }]);
    await stored.updateSubscription(session, found.id, { folder, customTitle });
  }
  return folder;
}

/** Says where a feed went that is listed more than once. */
function noteRepeats({ notes }: Intake, feed: SourceFeed, others: SourceFeed["repeats"], folder: string | null): void {
  if (others.length === 0) return;
  const elsewhere = [...new Set(others.map(folderIn))].filter((other) => other && other !== folder);
  const where = `${folder ? `“${folder}”` : "no folder"}${elsewhere.length ? `, not in “${elsewhere.join("” or “")}”` : ""}`;
  notes.push({ title: titleOf(feed), reason: `It is listed more than once. You follow it once, in ${where}.` });
}

/**
 * Finds or makes a subscription for each of the source's feeds. The settings of one that the user has stay.
 * Of several feeds that go into one subscription, the first takes the others' entries, and only that is in `placed`.
 */
export async function placeFeeds(context: Context, intake: Intake) {
  const { store, userId } = context;
  const { feeds, spool, skipped } = intake;
  const holds = !intake.isOnlyFeeds();
  const taken = new Map<number, SourceFeed>();
  const added: number[] = [];
  const existing: number[] = [];
  const before = byAddress(await stored.subscriptionsOf(store, userId, ["feed", "removed", "merged", "notices"]));
  const hosts = new Map<string, Promise<boolean>>();

  async function place(placing: Placing, located: Located): Promise<number | undefined> {
    const { feed, url, refusal, options } = located;
    const [record, title] = [feed.record, nameIn(titleOf(feed)) ?? undefined];
    const candidates = [...(await stored.subscriptionsAt(placing.session, userId, url)), ...(before.get(url) ?? [])];
    const found = choose(record?.role === "feed" ? candidates.filter(({ id }) => !taken.has(id)) : candidates, feed);
    if (found && found.role !== "removed") {
      if (!feed.subscribe) return found.id;
      const isRepeat = taken.has(found.id);
      if (!isRepeat) existing.push(found.id);
      const folder = await fillNames(placing, found, feed);
      noteRepeats(intake, feed, isRepeat ? [feed.folder, ...feed.repeats] : feed.repeats, folder);
      const lacking = options ? optionsLacking(options, found) : [];
      if (lacking.length > 0) {
        const reason = `You had this feed already, so its settings stay. Left behind: ${lacking.join("; ")}.`;
        intake.notes.push({ title, reason });
      }
      intake.leaveBehind(title, options?.leftBehind ?? []);
      return found.id;
    }
    if (feed.subscribe && refusal) skipped.push({ title, reason: refusal });
    // A feed of an export that may not be polled from here keeps its entries, and is paused.
    const follow = Boolean(feed.subscribe && (record ? !url.startsWith("godwit:") : !refusal));
    if (!follow && (found || !(record || feed.hasKept))) return found?.id;
    const id = await (record ? restore(placing, located, record, found?.id) : create(placing, located, follow));
    if (!follow) return id;
    added.push(id);
    noteRepeats(intake, feed, feed.repeats, folderIn(feed.folder));
    intake.leaveBehind(title, options?.leftBehind ?? []);
    return id;
  }

  await inChunks([...feeds.values()], async (chunk) => {
    const all = await Promise.all(chunk.map((feed) => locate(context, feed, hosts)));
    await store.write([userId], async (session) => {
      for (const located of all) {
        const { feed } = located;
        const id = await place({ session, userId, now: context.now(), intake, holds }, located);
        if (id === undefined) continue;
        feed.subscriptionId = id;
        const pasts = feed.record ? spool.kept<RecordOf<"past">>(`past ${feed.record.id}`) : [];
        for (const past of pasts) await restorePast(session, userId, id, past);
        const first = taken.get(id);
        if (first) spool.join(feed.number, first.number);
        else taken.set(id, feed);
      }
    });
  });
  return { placed: [...taken.values()], added, existing };
}

/** Makes the feeds that have waited due, and tells their first poll how far the source had got. */
export function releaseFeeds({ store, userId, now }: Context, feeds: SourceFeed[]): Promise<void> {
  return inChunks(feeds, (chunk) =>
    store.write([userId], async (session) => {
      const seen = new Map(chunk.map((feed) => [feed.subscriptionId ?? 0, feed.subscribe ? feed.seenUpTo : 0]));
      for (const subscription of await stored.subscriptionsById(session, [...seen.keys()])) {
        const { next } = beginChange(subscription);
        const { http, imported, schedule } = next.pollState;
        const readBefore = seen.get(subscription.id) ?? 0;
        const knowsMore =
          http.fullAt === undefined && subscription.role === "feed" && readBefore > (imported?.readBefore ?? 0);
        const held = schedule.awaitsImport && next.nextPollAt !== null;
        if (knowsMore) next.pollState.imported = { readBefore };
        if (held) next.nextPollAt = now();
        if (held) Object.assign(schedule, { awaitsImport: undefined, reason: undefined });
        if (knowsMore || held) await stored.saveFeedState(session, subscription, next);
      }
    }),
  );
}
