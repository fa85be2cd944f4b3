import { invalid } from "../../../errors.js";
import type { EntryFilter, Mark } from "../../../reader/types.js";
import { appEntries, forReader, markAllRead } from "../app-view.js";
import { type Call, seconds, timeField, unlessGone, wholeField } from "../call.js";
import { entryIdOf, stateFilter, stateId, stateOf, streamFilter } from "./ids.js";
import { toAtom, toItem } from "./items.js";

/** Ids and items in one page, and items asked for by id. */
const MOST = { ids: 100_000, items: 1000, asked: 10_000 };

/** What all of them pick. Null for nothing. */
function allOf(filters: (EntryFilter | null)[]): EntryFilter | null {
  const all: Record<string, unknown> = {};
  for (const filter of filters) {
    if (!filter || Object.entries(filter).some(([key, value]) => key in all && all[key] !== value)) return null;
    Object.assign(all, filter);
  }
  return all;
}

async function pageOf(call: Call, stream: string, most: number): Promise<{ ids: number[]; continuation?: string }> {
  const { reader, fields } = call;
  const picked = allOf([
    streamFilter(stream),
    ...fields.all("it").flatMap((id) => (id ? [streamFilter(id)] : [])),
    ...fields.all("xt").map((id) => stateFilter(stateOf(id), false)),
  ]);
  if (!picked) return { ids: [] };
  // By arrival, or an entry with an old date would never be among an app's new ones.
  const [arrivedSince, until] = [timeField(fields, "ot"), timeField(fields, "nt")];
  const filter = { ...picked, arrivedSince, arrivedUntil: until && new Date(seconds(until) * 1000 + 999) };
  const limit = Math.min(wholeField(fields, "n") || 20, most);
  const oldestFirst = fields.one("r") === "o";

  const byArrival = arrivedSince && filter.feed === undefined && !filter.unread && !filter.starred;
  const orders = byArrival ? (["latest-arrival", "earliest-arrival"] as const) : (["newest", "oldest"] as const);
  const paging = { limit, cursor: fields.one("c"), order: orders[oldestFirst ? 1 : 0] };
  const wanted = forReader(filter);
  const page = wanted && (await unlessGone(reader.entryIds({ ...wanted, ...paging })));
  return { ids: page?.items ?? [], continuation: page?.cursor ?? undefined };
}

const streamOf = ({ fields }: Call, inPath?: string) => inPath || fields.one("s") || stateId("reading-list");
const envelope = ({ reader }: Call, id: string) => ({ direction: "ltr", id, updated: seconds(reader.now()) });
const askedIds = ({ fields }: Call) => fields.all("i").filter(Boolean).map(entryIdOf);

export async function itemIds(call: Call) {
  const { ids, continuation } = await pageOf(call, streamOf(call), MOST.ids);
  return { itemRefs: ids.map((id) => ({ id: String(id) })), continuation };
}

export async function itemContents(call: Call) {
  const ids = askedIds(call);
  if (ids.length > MOST.asked) throw invalid(`At most ${MOST.asked} items can be asked for at once.`);
  return { ...envelope(call, stateId("reading-list")), items: (await appEntries(call, ids)).map(toItem) };
}

export async function streamContents(call: Call, inPath?: string) {
  const stream = streamOf(call, inPath);
  const { ids, continuation } = await pageOf(call, stream, MOST.items);
  return { ...envelope(call, stream), items: (await appEntries(call, ids)).map(toItem), continuation };
}

/** `url` is the request's own, from which the next page's is made. */
export async function streamAtom(call: Call, url: URL, inPath?: string): Promise<string> {
  const stream = streamOf(call, inPath);
  const { ids, continuation } = await pageOf(call, stream, MOST.items);
  const next = new URL(url);
  next.searchParams.set("c", continuation ?? "");
  return toAtom(call, stream, await appEntries(call, ids), continuation && next.href);
}

/** Entries have no tags of their own, so any but the read and starred states is accepted and dropped. */
export async function editTag(call: Call): Promise<void> {
  const ids = askedIds(call);
  const [added, removed] = [call.fields.all("a").map(stateOf), call.fields.all("r").map(stateOf)];
  const marks: (Mark | false)[] = [
    removed.includes("read") || added.includes("kept-unread") ? "unread" : added.includes("read") && "read",
    added.includes("starred") ? "starred" : removed.includes("starred") && "unstarred",
  ];
  for (const mark of marks) if (mark) await call.reader.mark(mark, ids);
}

export async function markAllAsRead(call: Call): Promise<void> {
  const stream = call.fields.one("s");
  if (!stream) throw invalid("s must name the stream to mark as read.");
  const filter = streamFilter(stream);
  if (filter) await markAllRead(call, { ...filter, arrivedUntil: timeField(call.fields, "ts") });
}
