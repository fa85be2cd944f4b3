import { HOUR, MINUTE } from "../../../duration.js";
import { invalid } from "../../../errors.js";
import type { EntryFilter, Mark } from "../../../reader/types.js";
import { appFeeds, dateForApps, filtersToMark } from "../app-view.js";
import { type Call, unlessGone } from "../call.js";
import { groupsOf, idList } from "./lists.js";

/** How far back `unread_recently_read` reaches. */
const RECENT = { time: 10 * MINUTE, marks: 1000 };

/** The shortest "older than" that apps offer: a day, which has 23 hours when the clocks go forward. */
const SHORTEST_OLDER_THAN = 23 * HOUR;

const MARKS = new Map<string | undefined, Mark>([
  ["read", "read"],
  ["unread", "unread"],
  ["saved", "starred"],
  ["unsaved", "unstarred"],
]);

async function listOf(call: Call, kind: "feed" | "group", id: number): Promise<EntryFilter | undefined> {
  if (kind === "feed") return { feed: id };
  if (id === 0) return {};
  // Group -1, the "Sparks", has no feeds.
  const group = groupsOf(await appFeeds(call)).find((one) => one.id === id);
  return group && { folder: group.folder };
}

/**
 * Fever's `before` is the time of the app's last sync, and spares what has arrived since. Read You and Fluent Reader
 * mean the date that they show, as in "older than a day". Both are served by also marking the later arrivals that are
 * dated before it and that the app has been sent: an app of the first kind has none.
 */
async function markBefore({ reader, fields }: Call, filter: EntryFilter, lastSentId?: number): Promise<void> {
  const before = fields.time("before");
  await reader.markAllRead({ ...filter, arrivedUntil: before });
  if (!before) return;
  // After a restart it is not known what the app has, and only the age of `before` tells what it means.
  if (lastSentId === undefined && reader.now().getTime() - before.getTime() < SHORTEST_OLDER_THAN) return;
  const later = { ...filter, unread: true, arrivedSince: before, upToId: lastSentId, limit: 1000 };
  let cursor: string | undefined;
  do {
    const page = await reader.entries({ ...later, cursor });
    const ids = page.items.filter((entry) => dateForApps(entry) <= before).map(({ id }) => id);
    if (ids.length > 0) await reader.mark("read", ids);
    cursor = page.cursor ?? undefined;
  } while (cursor);
}

/** Makes a request's changes, and gives the list of ids that they changed. */
export function createMarker() {
  const recent = new Map<number, { id: number; at: number }[]>();

  return async (call: Call, lastSentId?: number): Promise<"unread_item_ids" | "saved_item_ids" | undefined> => {
    const { reader, fields } = call;
    const at = reader.now().getTime();
    const justRead = () => recent.get(reader.userId)?.filter((mark) => at - mark.at <= RECENT.time) ?? [];
    if (fields.one("unread_recently_read") === "1") {
      const ids = justRead().map(({ id }) => id);
      recent.delete(reader.userId);
      await reader.mark("unread", ids);
      return "unread_item_ids";
    }

    const [kind, mark] = [fields.one("mark"), MARKS.get(fields.one("as"))];
    if (!kind) return undefined;
    const ids = idList(call, "id");
    if (kind === "item" && mark) {
      await reader.mark(mark, ids);
      if (mark === "read") {
        recent.set(reader.userId, [...justRead(), ...ids.map((id) => ({ id, at }))].slice(-RECENT.marks));
      }
      return mark.endsWith("starred") ? "saved_item_ids" : "unread_item_ids";
    }
    if ((kind !== "feed" && kind !== "group") || mark !== "read" || ids[0] === undefined || ids.length > 1) {
      throw invalid("An item can be marked as read, unread, saved or unsaved; one feed or group as read.");
    }
    const list = await listOf(call, kind, ids[0]);
    for (const filter of list ? await filtersToMark(call, list) : [])
      await unlessGone(markBefore(call, filter, lastSentId));
    return "unread_item_ids";
  };
}
