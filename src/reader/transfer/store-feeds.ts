// Finds or makes a subscription for each feed of an import.

import { HOUR } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { isWebUrl } from "../../formats/urls.js";
import { addTo } from "../../groups.js";
import { parseAddress } from "../../http/url.js";
import { beginChange, stop } from "../../lifecycle/change.js";
import { pause } from "../../lifecycle/decisions.js";
import { keyOf, shorten } from "../../lifecycle/items.js";
import type { Change } from "../../lifecycle/types.js";
import { changedSettings } from "../../model/feed-settings.js";
import { inChunks } from "../../store/chunks.js";
import { restorePast, restoreSubscription } from "../../store/import-writes.js";
import { insertNotice } from "../../store/notices.js";
import type { Session } from "../../store/store.js";
import * as stored from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { settlePrivate } from "../outgoing.js";
import { writeChange } from "../refresh/write-plans.js";
import { followEdits } from "../rules/follow-renames.js";
import { checkedFolder, checkLength, cleanName, startSubscription } from "../subscriptions/create.js";
import type { PastRecord, SubscriptionRecord } from "./export-format.js";
import { type Options, optionsFor, optionsLacking } from "./feed-options.js";
import { type Intake, type SourceFeed, titleOf } from "./staging.js";

type Subscription = stored.StoredSubscription;

/** The subscription that a source's feed goes into. */
export interface Target {
  feed: SourceFeed;
  id: number;
  /** The subscription's, when the feed's entries were last matched against it. */
  revision?: number;
}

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
    if (!(error instanceof GodwitError)) throw error;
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
  /** From ids in an export to ids here. */
  notices: Map<number, number>;
  /** More than feeds is to be stored, so new ones wait. */
  holds: boolean;
}

async function create({ session, userId, now, holds }: Placing, located: Located, follow: boolean): Promise<number> {
  const { feed, url, options } = located;
  const siteUrl = feed.siteUrl && feed.siteUrl.length <= 2048 ? feed.siteUrl : null;
  const given = { userId, url, siteUrl, title: nameIn(feed.title), customTitle: nameIn(feed.customTitle) };
  if (!follow) {
    const title = given.title ?? (url.startsWith("godwit:") ? "Imported stars" : null);
    return (await stored.insertSubscription(session, { ...given, title, role: "removed", private: false }, now)).id;
  }
  const columns = { ...given, ...options?.columns, private: located.private, folder: folderIn(feed.folder) };
  const subscription = await startSubscription(session, columns, now);
  const change = feed.paused ? pause(subscription) : holds ? hold(subscription, now) : beginChange(subscription);
  change.next.interval = options?.interval ?? null;
  if (feed.paused || holds || options?.interval) await writeChange(session, subscription, change, now);
  return subscription.id;
}

async function restore(
  placing: Placing,
  located: Located,
  record: SubscriptionRecord,
  removed?: number,
): Promise<number> {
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
  const id = await restoreSubscription(session, row, removed);
  const [subscription] = await stored.subscriptionsById(session, [id]);
  if (subscription?.role !== "feed") return id;
  if (subscription.status === "active") {
    const change = hold(subscription, now);
    if (located.refusal) stop(change, "paused", located.refusal);
    await writeChange(session, subscription, change, now);
  }
  for (const { id: notice, kind, message, details, createdAt } of notices) {
    const made = await insertNotice(session, subscription, { kind, message, ...details }, createdAt);
    placing.notices.set(notice, made.id);
  }
  return id;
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

/** Finds or makes a subscription for each of the source's feeds. The settings of one that the user has stay. */
export async function placeFeeds(context: Context, intake: Intake) {
  const { feeds, spool, skipped } = intake;
  const holds = !intake.isOnlyFeeds();
  const { store, userId } = context;
  const targets = new Map<number, Target>();
  const taken = new Map<number, SourceFeed>();
  const ids = new Map<SourceFeed, number>();
  const result = { targets, ids, notices: new Map<number, number>(), added: [] as number[], existing: [] as number[] };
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
      if (!isRepeat) result.existing.push(found.id);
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
    result.added.push(id);
    noteRepeats(intake, feed, feed.repeats, folderIn(feed.folder));
    intake.leaveBehind(title, options?.leftBehind ?? []);
    return id;
  }

  await inChunks([...feeds.values()], async (chunk) => {
    const all = await Promise.all(chunk.map((feed) => locate(context, feed, hosts)));
    await store.write([userId], async (session) => {
      for (const located of all) {
        const { feed } = located;
        const id = await place({ session, userId, now: context.now(), notices: result.notices, holds }, located);
        if (id === undefined) continue;
        ids.set(feed, id);
        for (const page of spool.kept<PastRecord>(`past ${feed.record?.id}`)) {
          for (const past of page) await restorePast(session, userId, id, past);
        }
        const first = taken.get(id);
        if (first) spool.join(feed.number, first.number);
        else targets.set(feed.number, { feed, id });
        taken.set(id, first ?? feed);
      }
    });
  });
  return result;
}

/** Makes the feeds that have waited due, and tells their first poll how far the source had got. */
export function releaseFeeds({ store, userId, now }: Context, targets: Target[]): Promise<void> {
  return inChunks(targets, (chunk) =>
    store.write([userId], async (session) => {
      const seen = new Map(chunk.map(({ id, feed }) => [id, feed.subscribe ? feed.seenUpTo : undefined]));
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
