import { batch, signal } from "@preact/signals";
import { addTo } from "../../src/groups.js";
import { withTag } from "../../src/query/tags.js";
import type { EntrySummary } from "../../src/server/api/types.js";
import { ownName } from "./base.js";
import type { Change, Edit, Flag } from "./device.js";
import { countUnread } from "./feeds.js";
import { IDS_PER_REQUEST, noteUnsent, post, readOutbox, stamp, unsent } from "./outbox.js";

const FIELDS = ["read", "starred", "tags", "position"] as const;
type Field = (typeof FIELDS)[number];

const byField = <Value>() => ({
  read: new Map<number, Value>(),
  starred: new Map<number, Value>(),
  tags: new Map<number, Value>(),
  position: new Map<number, Value>(),
});

/** An entry may be on screen in several copies of different ages. Its marks and its place are held once, here. */
const known = byField<EntrySummary[Field]>();
/** The tags that this device has put on each entry or taken off, since the server last told of them. */
const retagged = new Map<number, { tag: string; on: boolean }[]>();
/** When each change made on this device was last seen unconfirmed. */
const touched = byField<number>();
const version = signal(0);
const tabs = new BroadcastChannel(ownName("changes"));

function current<Name extends Field>(field: Name, entry: EntrySummary) {
  void version.value;
  return (known[field].get(entry.id) ?? entry[field]) as EntrySummary[Name];
}

export const is = (flag: Flag, entry: EntrySummary) => current(flag, entry);

export const tagsOn = (entry: EntrySummary) => (retagged.get(entry.id) ?? []).reduce(withTag, current("tags", entry));

/** Whether the device keeps it for reading offline. */
export const isWorthKeeping = (entry: EntrySummary) =>
  is("starred", entry) || !is("read", entry) || tagsOn(entry).length > 0;

/** Seconds played of an episode that is not finished, or 0. */
export const placeIn = (entry: EntrySummary) => current("position", entry);

/** Whether this device has set that mark, either way, since the page was loaded. */
export const markedHere = (flag: Flag | "tags", id: number) => touched[flag].has(id);

function fieldOf(change: Change): Field {
  if ("flag" in change) return change.flag;
  return "tag" in change ? "tags" : "seconds" in change ? "position" : "read";
}

function touch(change: Change) {
  for (const id of change.ids) touched[fieldOf(change)].set(id, Date.now());
}

function hold(change: Change) {
  if ("undo" in change) return;
  for (const id of change.ids) {
    if ("tag" in change) addTo(retagged, id, change);
    else known[fieldOf(change)].set(id, "flag" in change ? change.on : change.seconds);
  }
  touch(change);
}

// An answer that was asked for while a change was in the outbox may not know of it, even if it comes after.
let waiting = unsent.peek();
unsent.subscribe((changes) => {
  waiting.forEach(touch);
  waiting = changes;
});

/** At the start: what was changed before the page was loaded, and is not yet sent. */
export async function recallMarks() {
  await readOutbox();
  unsent.value.forEach(hold);
}

type Values<Name extends Field> = (readonly [id: number, EntrySummary[Name]])[];

/** Takes values as they stood at `asked`, but none that would undo a later or unsent change of this device. */
export function learn<Name extends Field>(field: Name, values: Values<Name>, asked: number) {
  const pending = new Set(unsent.value.flatMap((change) => (fieldOf(change) === field ? change.ids : [])));
  for (const [id, value] of values) {
    if (pending.has(id) || (touched[field].get(id) ?? 0) >= asked) continue;
    known[field].set(id, value);
    if (field === "tags") retagged.delete(id);
  }
  version.value++;
}

export function learnEntries(entries: EntrySummary[], asked: number) {
  batch(() => {
    for (const field of FIELDS) {
      const values = entries.map((entry) => [entry.id, entry[field]] as const);
      learn(field, values, asked);
    }
  });
}

export const knownIds = () => [...known.read.keys()];

function show(change: Change, feedIds: number[]) {
  batch(() => {
    hold(change);
    version.value++;
    if ("flag" in change && change.flag === "read") countUnread(feedIds, change.on ? -1 : 1);
  });
}

tabs.onmessage = ({ data: [change, feedIds] }: MessageEvent<Parameters<typeof show>>) => {
  noteUnsent(change);
  show(change, feedIds);
};

/** Shows a change in every tab, but only once it would survive a reload. It reaches the server when it can. */
async function make(entries: EntrySummary[], what: Edit) {
  for (let start = 0; start < entries.length; start += IDS_PER_REQUEST) {
    const some = entries.slice(start, start + IDS_PER_REQUEST);
    const change = { ...what, ids: some.map((entry) => entry.id), at: stamp() };
    const feedIds = some.map((entry) => entry.feedId);
    await post(change);
    show(change, feedIds);
    tabs.postMessage([change, feedIds]);
  }
}

export function mark(entries: EntrySummary[], flag: Flag, on: boolean) {
  const changed = entries.filter((entry) => is(flag, entry) !== on);
  return make(changed, { flag, on });
}

export const toggle = (entry: EntrySummary, flag: Flag) => mark([entry], flag, !is(flag, entry));

export const setTag = (entry: EntrySummary, tag: string, on: boolean) => make([entry], { tag, on });

export const savePlace = (entry: EntrySummary, seconds: number) => make([entry], { seconds });

/** Takes back a "mark all read" of the server's, also where that is out of reach for now. */
export const undoMarkAllRead = (undo: number) => post({ undo, ids: [], at: stamp() });
