import { Argument } from "commander";
import { GodwitError, invalid } from "../../errors.js";
import type { Reader } from "../../reader/reader.js";
import type { EntryFilter, Mark } from "../../reader/types.js";
import { FEED, feedRef, wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { pagesOf, requireFolder } from "../entry-list.js";
import { getReader, print } from "../session.js";
import { countEntries } from "../wording.js";

type Options = Pick<EntryFilter, "feed" | "folder"> & { all?: boolean; undo?: number };

/** The entries that a mark would change. */
const LACKING: Record<Mark, EntryFilter> = {
  read: { unread: true },
  unread: { unread: false },
  starred: { starred: false },
  unstarred: { starred: true },
};

command("mark", "mark entries read, unread, starred or unstarred")
  .addArgument(new Argument("<mark>").choices(Object.keys(LACKING)))
  .argument("[entries...]", "their ids")
  .option("--feed <feed>", `all entries of this feed: ${FEED}`, feedRef)
  .option("--folder <name>", "all entries of this folder, with its subfolders")
  .option("--all", "all entries")
  .option("--undo <n>", 'with "unread": take back a marking of many as read', wholeNumber)
  .examples("mark starred 12 15", "mark read --feed 3", "mark read --all")
  .action(async (mark: Mark, entries: string[], { all, undo, ...filter }: Options) => {
    const ids = entries.map(wholeNumber);
    const many = all || filter.feed !== undefined || filter.folder !== undefined;
    if ([ids.length, many, undo !== undefined].filter(Boolean).length !== 1) {
      throw invalid("Say which entries to mark: either their ids, or --feed, --folder or --all.");
    }
    if (undo !== undefined && mark !== "unread") throw invalid('--undo goes with "mark unread".');

    const reader = await getReader();
    const result: { marked: number; unknown?: number[]; undo?: number } =
      undo !== undefined
        ? { marked: await reader.undoMarkAllRead(undo) }
        : await (many ? markMany(reader, mark, filter) : reader.mark(mark, ids));
    const hint = result.undo && result.marked ? ` To take it back: godwit mark unread --undo ${result.undo}` : "";
    const { marked, unknown = [] } = result;
    if (marked || !unknown.length) print(result, [`Marked ${countEntries(marked)} ${mark}.${hint}`]);
    if (unknown.length) throw new GodwitError("not-found", `There is no entry ${unknown.join(", ")}.`);
  });

async function markMany(reader: Reader, mark: Mark, filter: EntryFilter) {
  await requireFolder(reader, filter.folder);
  if (mark === "read") {
    const { count, undo } = await reader.markAllRead(filter);
    return { marked: count, undo };
  }
  let marked = 0;
  for await (const ids of pagesOf((paging) => reader.entryIds({ ...filter, ...LACKING[mark], ...paging }))) {
    marked += (await reader.mark(mark, ids)).marked;
  }
  return { marked };
}
