// Lists the entries that have changed, for a user's other devices.
import { pluck } from "../../groups.js";
import { changesAfter, latestChangeId } from "../../store/entry-changes.js";
import { summaryRows } from "../../store/entry-reads.js";
import type { Context } from "../context.js";
import { wholeNumber } from "./filter.js";
import { type ThumbnailOptions, toSummary } from "./list.js";

/** Lists the entries that have changed since the cursor `after`. Without one, it gives only today's cursor. */
export async function changedEntries(
  { store, userId }: Context,
  options: { after?: number; limit?: number } & ThumbnailOptions = {},
) {
  const limit = wholeNumber("The limit", options.limit, 1) ?? 1000;
  // Read first, so that the cursor never passes a change that is made meanwhile.
  const latest = await latestChangeId(store, userId);
  const changes = await changesAfter(store, userId, wholeNumber("The cursor", options.after) ?? latest, limit);
  const cursor = changes.at(-1)?.id ?? latest;
  const rows = await summaryRows(store, userId, pluck(changes, "entryId"));
  return { items: rows.map((row) => toSummary(row, options)), cursor, more: cursor < latest };
}
