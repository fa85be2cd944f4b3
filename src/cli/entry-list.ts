// Filters, pages and prints lists of entries.

import { GodwitError } from "../errors.js";
import type { Reader } from "../reader/reader.js";
import type { EntryFilter, EntryPaging, EntrySummary, Page } from "../reader/types.js";
import { FEED, feedRef, wholeNumber } from "./arguments.js";
import type { Command } from "./command.js";
import { remark, writeJsonList } from "./output.js";
import { globalOptions, printTable } from "./session.js";
import { moment } from "./wording.js";

export type ListOptions = Pick<EntryFilter, "feed" | "folder" | "unread" | "starred" | "tag" | "withQuiet"> & {
  limit?: number;
};

const TABLE_ROWS = 50;
const PAGE_SIZE = 500;

export const withListOptions = (command: Command): Command =>
  command
    .option("--feed <feed>", `only this feed: ${FEED}`, feedRef)
    .option("--folder <name>", "only this folder, with its subfolders")
    .option("--unread", "only unread entries; by itself it leaves out quiet feeds")
    .option("--with-quiet", "leave quiet feeds in")
    .option("--starred", "only starred entries")
    .option("--tag <tag>", "only entries with this tag")
    .option("--limit <n>", `at most so many (default: ${TABLE_ROWS}, or all with --json)`, wholeNumber);

/** Follows a list's cursor to its end, or for `limit` items. */
export async function* pagesOf<Item>(
  list: (paging: EntryPaging) => Promise<Page<Item>>,
  limit = Infinity,
): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  for (let left = limit; left > 0; ) {
    const page = await list({ cursor, limit: Math.min(left, PAGE_SIZE) });
    yield page.items;
    if (page.cursor === null) return;
    cursor = page.cursor;
    left -= page.items.length;
  }
}

/** A mistyped folder would look like one with nothing in it. */
export async function requireFolder(reader: Reader, folder: EntryFilter["folder"]): Promise<void> {
  if (!folder || (await reader.entryIds({ folder, limit: 1 })).items.length) return;
  if ((await reader.feeds()).some((feed) => `${feed.folder ?? ""}/`.startsWith(`${folder}/`))) return;
  throw new GodwitError("not-found", `There is no folder “${folder}”. To list them: godwit feeds`);
}

export function printEntryTable(entries: EntrySummary[]): void {
  printTable(entries, "No entries.", [
    { heading: "ID", text: ({ id }) => id, right: true },
    {
      heading: "",
      text: ({ read, starred }) => (read ? " " : "N") + (starred ? "*" : " "),
      style: () => "yellow",
    },
    { heading: "DATE", text: ({ published, arrived }) => moment(published ?? arrived), style: () => "dim" },
    { heading: "FEED", text: ({ feedTitle }) => feedTitle, style: () => "cyan", shrinkTo: 10, most: 24 },
    {
      heading: "TITLE",
      text: ({ title, excerpt }) => title || excerpt || "(no title)",
      style: ({ read }) => (read ? undefined : "bold"),
      shrinkTo: 30,
    },
  ]);
}

/** Prints the entries that the options pick or, with `query`, those that it finds among them. */
export async function printEntries(reader: Reader, { limit, ...filter }: ListOptions, query?: string): Promise<void> {
  await requireFolder(reader, filter.folder);
  const list = (paging: EntryPaging) =>
    query === undefined ? reader.entries({ ...filter, ...paging }) : reader.search(query, { ...filter, ...paging });
  if (globalOptions.json) return writeJsonList(pagesOf(list, limit));
  const entries: EntrySummary[] = [];
  for await (const page of pagesOf(list, limit ?? TABLE_ROWS + 1)) entries.push(...page);
  const shown = entries.slice(0, limit ?? TABLE_ROWS);
  printEntryTable(shown);
  if (entries.length > shown.length) remark(`Showing the newest ${TABLE_ROWS}. There are more: use --limit N.`);
}
