import { invalid, isForeseen } from "../../../errors.js";
import { appFeeds, foldersOf, REMOVED_FEEDS_ID, UNFILED } from "../app-view.js";
import { type Call, unlessGone } from "../call.js";
import { feedOf, folderOf, labelId, stateId } from "./ids.js";
import { microseconds } from "./items.js";
import { isTag, listedTags } from "./labels.js";

/** Feeds that one request may subscribe to, as each is fetched before the answer. */
const MAX_NEW_FEEDS = 100;

export async function tagList(call: Call) {
  const folders = foldersOf(await call.reader.feeds());
  // NetNewsWire would show each tag as an empty folder, and deleting that would take the tag off its entries.
  const tags = call.app === "NetNewsWire" ? [] : await listedTags(call, folders);
  return {
    tags: [
      { id: stateId("starred") },
      ...folders.map((folder) => ({ id: labelId(folder), type: "folder" })),
      ...tags.map(({ name, unread }) => ({ id: labelId(name), type: "tag", unread_count: unread })),
    ],
  };
}

export async function subscriptionList(call: Call, iconOf: (feedId: number) => string) {
  // Read You's sync fails on a feed that is in no folder.
  const unfiled = call.app === "Read You" ? [UNFILED] : [];
  const subscriptions = (await appFeeds(call)).map(({ id, title, url, siteUrl, folder, builtIn }) => ({
    id: `feed/${id}`,
    title,
    url,
    htmlUrl: siteUrl ?? "",
    iconUrl: builtIn ? "" : iconOf(id),
    categories: (folder ? [folder] : unfiled).map((label) => ({ id: labelId(label), label })),
  }));
  return { subscriptions };
}

export async function unreadCount(call: Call) {
  const all = stateId("reading-list");
  const counts = new Map([[all, { count: 0, newest: 0 }]]);
  const feeds = await appFeeds(call);
  const newestOf = new Map(feeds.map(({ id }) => [id, 0]));
  for (const [feedId, arrived] of await call.reader.newestArrivals()) {
    const feed = newestOf.has(feedId) ? feedId : REMOVED_FEEDS_ID;
    newestOf.set(feed, Math.max(newestOf.get(feed) ?? 0, arrived.getTime()));
  }
  for (const { id: feed, folder, unread } of feeds) {
    for (const id of [all, ...(folder ? [labelId(folder)] : []), `feed/${feed}`]) {
      const { count = 0, newest = 0 } = counts.get(id) ?? {};
      counts.set(id, { count: count + unread, newest: Math.max(newest, newestOf.get(feed) ?? 0) });
    }
  }
  for (const { name, unread } of await listedTags(call, foldersOf(feeds))) {
    const [latest] = (await call.reader.entries({ tag: name, order: "latest-arrival", limit: 1 })).items;
    counts.set(labelId(name), { count: unread, newest: latest?.arrived.getTime() ?? 0 });
  }
  return {
    // Apps show a count that reaches `max` as "that many or more".
    max: Math.max(1000, (counts.get(all)?.count ?? 0) + 1),
    unreadcounts: [...counts].map(([id, { count, newest }]) => ({
      id,
      count,
      newestItemTimestampUsec: microseconds(newest),
    })),
  };
}

export async function quickAdd({ reader, fields }: Call) {
  const query = fields.one("quickadd") ?? "";
  try {
    const { id, title } = await reader.subscribe(String(feedOf(query)));
    return { numResults: 1, query, streamId: `feed/${id}`, streamName: title };
  } catch (error) {
    if (!isForeseen(error)) throw error;
    return { numResults: 0, query, error: error.message };
  }
}

/** A built-in feed is not found here, so a change to one is dropped like one to a feed that has gone. */
export async function editSubscriptions({ reader, fields }: Call): Promise<void> {
  const [action, streams, titles] = [fields.one("ac"), fields.all("s").filter(Boolean), fields.all("t")];
  if (action !== "subscribe" && action !== "edit" && action !== "unsubscribe") {
    throw invalid("ac must be subscribe, edit or unsubscribe.");
  }
  if (action === "subscribe" && streams.length > MAX_NEW_FEEDS) {
    throw invalid(`At most ${MAX_NEW_FEEDS} feeds can be added at once. Import OPML for more.`);
  }
  const [added, removed] = [fields.all("a").map(folderOf).find(Boolean), fields.all("r").map(folderOf)];
  for (const [index, stream] of streams.entries()) {
    const [ref, title] = [feedOf(stream), titles[index]?.trim() || undefined];
    if (action === "subscribe") {
      await reader.subscribe(String(ref), { title, folder: added });
      continue;
    }
    const feed = await unlessGone(reader.feed(ref));
    if (!feed) continue;
    const folder = added ?? (feed.folder && removed.includes(feed.folder) ? null : undefined);
    if (action === "unsubscribe") await reader.remove(feed.id);
    // Apps send the title along with a move. Stored, it would hide the publisher's next one.
    else await reader.edit(feed.id, { title: title === feed.title ? undefined : title, folder });
  }
}

export async function renameTag(call: Call): Promise<void> {
  const { reader, fields } = call;
  const [from, to] = [folderOf(fields.one("s") ?? fields.one("t") ?? ""), folderOf(fields.one("dest") ?? "")];
  if (!from || !to) throw invalid("s and dest must each name a label.");
  if (await isTag(call, from)) await reader.tags.rename(from, to);
  else await unlessGone(reader.renameFolder(from, to));
}

export async function disableTag(call: Call): Promise<void> {
  const { reader, fields } = call;
  for (const label of fields.all(fields.has("s") ? "s" : "t").map(folderOf)) {
    if (label && (await isTag(call, label))) await reader.tags.remove(label);
    else if (label) await unlessGone(reader.renameFolder(label, null));
  }
}
