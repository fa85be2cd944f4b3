import { MINUTE } from "../../../duration.js";
import { invalid } from "../../../errors.js";
import type { Mark } from "../../../reader/types.js";
import { appFeeds, markAllRead } from "../app-view.js";
import { type Call, timeField } from "../call.js";
import { groupsOf, idList } from "./lists.js";

/** How far back `unread_recently_read` reaches. */
const RECENT = { time: 10 * MINUTE, marks: 1000 };

const MARKS = new Map<string | undefined, Mark>([
  ["read", "read"],
  ["unread", "unread"],
  ["saved", "starred"],
  ["unsaved", "unstarred"],
]);

async function markMany(call: Call, kind: "feed" | "group", id: number): Promise<void> {
  const arrivedUntil = timeField(call.fields, "before");
  if (kind === "feed") return markAllRead(call, { feed: id, arrivedUntil });
  if (id === 0) return markAllRead(call, { arrivedUntil });
  // Group -1, the "Sparks", has no feeds.
  const group = groupsOf(await appFeeds(call)).find((one) => one.id === id);
  if (group) await markAllRead(call, { folder: group.folder, arrivedUntil });
}

/** Makes a request's changes, and gives the list of ids that they changed. */
export function createMarker() {
  const recent = new Map<number, { id: number; at: number }[]>();

  return async (call: Call): Promise<"unread_item_ids" | "saved_item_ids" | undefined> => {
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
    await markMany(call, kind, ids[0]);
    return "unread_item_ids";
  };
}
