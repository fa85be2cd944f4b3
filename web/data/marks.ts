import { batch, signal } from "@preact/signals";
import type { EntrySummary } from "../../src/server/api/types.js";
import type { Flag } from "./device.js";
import { countUnread } from "./feeds.js";
import { post, readOutbox, stamp, unsent } from "./outbox.js";

/** An entry may be on screen in several copies of different ages. Its marks are held once, here. */
const known = { read: new Map<number, boolean>(), starred: new Map<number, boolean>() };
/** When each mark made on this device was last seen unconfirmed. */
const touched = { read: new Map<number, number>(), starred: new Map<number, number>() };
/** Marks that are shown, but not yet in the outbox. */
const entering = new Set<Marked>();
const version = signal(0);
const tabs = new BroadcastChannel("marks");

export function is(flag: Flag, entry: EntrySummary) {
  void version.value;
  return known[flag].get(entry.id) ?? entry[flag];
}

function hold(flag: Flag, on: boolean, ids: number[]) {
  for (const id of ids) known[flag].set(id, on);
}

function touch(flag: Flag, ids: number[]) {
  for (const id of ids) touched[flag].set(id, Date.now());
}

// An answer that was asked for while a mark was in the outbox may not know of it, even if it comes after.
let waiting = unsent.peek();
unsent.subscribe((changes) => {
  for (const change of waiting) if ("flag" in change) touch(change.flag, change.ids);
  waiting = changes;
});

/** At the start: what was marked before the page was loaded, and is not yet sent. */
export async function recallMarks() {
  await readOutbox();
  for (const change of unsent.value) if ("flag" in change) hold(change.flag, change.on, change.ids);
}

/** Takes marks as they stood at `asked`, but none that would undo a later or unsent one of this device. */
export function learn(flag: Flag, marks: Iterable<[id: number, on: boolean]>, asked: number) {
  const changes = [...unsent.value, ...entering];
  const pending = new Set(changes.flatMap((change) => ("flag" in change && change.flag === flag ? change.ids : [])));
  for (const [id, on] of marks) {
    if (!pending.has(id) && (touched[flag].get(id) ?? 0) < asked) known[flag].set(id, on);
  }
  version.value++;
}

export function learnEntries(entries: EntrySummary[], asked: number) {
  for (const flag of ["read", "starred"] as const) {
    learn(
      flag,
      entries.map((entry) => [entry.id, entry[flag]]),
      asked,
    );
  }
}

export const knownIds = () => [...known.read.keys()];

interface Marked {
  flag: Flag;
  on: boolean;
  ids: number[];
  feedIds: number[];
}

function show({ flag, on, ids, feedIds }: Marked) {
  batch(() => {
    hold(flag, on, ids);
    version.value++;
    if (flag === "read") countUnread(feedIds, on ? -1 : 1);
  });
}

async function enter(marked: Marked, store: () => Promise<void>) {
  entering.add(marked);
  show(marked);
  await store().finally(() => {
    entering.delete(marked);
    touch(marked.flag, marked.ids);
  });
}

tabs.onmessage = (event: MessageEvent<Marked>) => enter(event.data, readOutbox);

/** Shows at once, in every tab, and reaches the server when it can. */
export async function mark(entries: EntrySummary[], flag: Flag, on: boolean) {
  const changed = entries.filter((entry) => is(flag, entry) !== on);
  if (!changed.length) return;
  const marked = { flag, on, ids: changed.map((entry) => entry.id), feedIds: changed.map((entry) => entry.feedId) };
  try {
    await enter(marked, () => post({ flag, on, ids: marked.ids, at: stamp() }));
  } catch (error) {
    show({ ...marked, on: !on });
    throw error;
  }
  tabs.postMessage(marked);
}
