import { SECOND } from "../../../duration.js";
import { invalid } from "../../../errors.js";
import { tagKey } from "../../../reader/tags/names.js";
import type { EntryFilter, Mark } from "../../../reader/types.js";
import { appEntries, filtersToMark, forReader } from "../app-view.js";
import { type Call, seconds, unlessGone } from "../call.js";
import { entryIdOf, stateFilter, stateId, stateOf } from "./ids.js";
import { toAtom, toItem } from "./items.js";
import { filterOf, tagsAmong } from "./labels.js";

/** The most in one answer. Readrops asks for 2,500 items, and never for a second page. */
const MAX = { ids: 100_000, items: 10_000 };

interface IdPage {
  ids: number[];
  continuation?: string;
}

/** What all of them pick. Null for nothing. */
function allOf(filters: (EntryFilter | null)[]): EntryFilter | null {
  const all: Record<string, unknown> = {};
  for (const filter of filters) {
    if (!filter || Object.entries(filter).some(([key, value]) => key in all && all[key] !== value)) return null;
    Object.assign(all, filter);
  }
  return all;
}

// `ot` and `nt` go by arrival, or an entry with an old date would never be among an app's new ones.
async function pageOf(call: Call, stream: string, max: number, since = call.fields.time("ot")): Promise<IdPage> {
  const { reader, fields } = call;
  const picked = allOf([
    ...(await Promise.all([stream, ...fields.all("it").filter(Boolean)].map((id) => filterOf(call, id)))),
    ...fields.all("xt").map((id) => stateFilter(stateOf(id), false)),
  ]);
  if (!picked) return { ids: [] };
  const until = fields.time("nt");
  const filter = { ...picked, arrivedSince: since, arrivedUntil: until && new Date(seconds(until) * 1000 + 999) };
  const limit = Math.min(fields.whole("n") || 20, max);
  const oldestFirst = fields.one("r") === "o";

  // Fluent Reader takes the first item of the whole reading list for the latest arrival.
  const isWholeList = Object.keys(picked).length === 0;
  const byArrival = isWholeList || (since && filter.feed === undefined && !filter.unread && !filter.starred);
  const orders = byArrival ? (["latest-arrival", "earliest-arrival"] as const) : (["newest", "oldest"] as const);
  const paging = { limit, cursor: fields.one("c"), order: orders[oldestFirst ? 1 : 0] };
  const page = await unlessGone(reader.entryIds({ ...forReader(filter), ...paging }));
  return { ids: page?.items ?? [], continuation: page?.cursor ?? undefined };
}

/**
 * The news since `ot`, for a request that names no stream, as Fluent Reader's do. Its `ot` is the arrival of the latest
 * entry that it has, rounded to a second. It reads down to that entry, but would store any further page a second time.
 * So the list begins half a second early, and no page ends within that rounded second.
 */
async function newsSince(call: Call, stream: string, ot: Date): Promise<IdPage> {
  const [arrivedSince, later] = [new Date(ot.getTime() - SECOND / 2), new Date(ot.getTime() + SECOND / 2)];
  const page = await pageOf(call, stream, MAX.items, arrivedSince);
  if (!page.continuation) return page;
  const rest = { withNotices: true, order: "latest-arrival", cursor: page.continuation } as const;
  if ((await call.reader.entryIds({ ...rest, arrivedSince: later, limit: 1 })).items.length > 0) return page;
  const { items, cursor } = await call.reader.entryIds({ ...rest, arrivedSince, limit: MAX.items });
  return { ids: [...page.ids, ...items], continuation: cursor ?? undefined };
}

const streamOf = ({ fields }: Call, inPath?: string) => inPath || fields.one("s") || stateId("reading-list");
const envelope = ({ reader }: Call, id: string) => ({ direction: "ltr", id, updated: seconds(reader.now()) });
const askedIds = ({ fields }: Call) => fields.all("i").filter(Boolean).map(entryIdOf);

export async function itemIds(call: Call) {
  const { ids, continuation } = await pageOf(call, streamOf(call), MAX.ids);
  // Readrops pads an id's hex to the length of its decimal, and then compares it with the long form.
  const digits = call.app === "Readrops" ? 16 : 0;
  return { itemRefs: ids.map((id) => ({ id: String(id).padStart(digits, "0") })), continuation };
}

export async function itemContents(call: Call) {
  const ids = askedIds(call);
  if (ids.length > MAX.items) throw invalid(`At most ${MAX.items} items can be asked for at once.`);
  return { ...envelope(call, stateId("reading-list")), items: (await appEntries(call, ids)).map(toItem) };
}

export async function streamContents(call: Call, inPath?: string) {
  const stream = streamOf(call, inPath);
  const ot = call.fields.time("ot");
  const isPlain = !inPath && !["s", "it", "xt", "nt", "r"].some(call.fields.has);
  const { ids, continuation } = await (ot && isPlain ? newsSince(call, stream, ot) : pageOf(call, stream, MAX.items));
  return { ...envelope(call, stream), items: (await appEntries(call, ids)).map(toItem), continuation };
}

/** `url` is the request's own, from which the next page's is made. */
export async function streamAtom(call: Call, url: URL, inPath?: string): Promise<string> {
  const stream = streamOf(call, inPath);
  const { ids, continuation } = await pageOf(call, stream, MAX.items);
  const next = new URL(url);
  next.searchParams.set("c", continuation ?? "");
  return toAtom(call, stream, await appEntries(call, ids), continuation && next.href);
}

/** A label is a tag. Any state but read and starred is accepted and dropped. */
export async function editTag(call: Call): Promise<void> {
  const ids = askedIds(call);
  const [added, removed] = [call.fields.all("a").map(stateOf), call.fields.all("r").map(stateOf)];
  const marks: (Mark | false)[] = [
    removed.includes("read") || added.includes("kept-unread") ? "unread" : added.includes("read") && "read",
    added.includes("starred") ? "starred" : removed.includes("starred") && "unstarred",
  ];
  for (const mark of marks) if (mark) await call.reader.mark(mark, ids);
  const add = tagsAmong(call.fields.all("a"));
  const remove = tagsAmong(call.fields.all("r")).filter((name) => !add.map(tagKey).includes(tagKey(name)));
  if (add.length + remove.length > 0) await call.reader.tags.change(ids, { add, remove });
}

export async function markAllAsRead(call: Call): Promise<void> {
  const stream = call.fields.one("s");
  if (!stream) throw invalid("s must name the stream to mark as read.");
  const filter = await filterOf(call, stream);
  if (!filter) return;
  const arrivedUntil = call.fields.time("ts");
  for (const one of await filtersToMark(call, filter))
    await unlessGone(call.reader.markAllRead({ ...one, arrivedUntil }));
}
