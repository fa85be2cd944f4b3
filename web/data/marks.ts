import { batch, signal } from "@preact/signals";
import type { EntrySummary } from "../../src/server/api/types.js";
import type { Flag } from "./device.js";
import { countUnread } from "./feeds.js";
import { post, readOutbox, stamp, unsent } from "./outbox.js";

/** An entry may be on screen in several copies of different ages. Its marks are held once, here. */
const known = { read: new Map<number, boolean>(), starred: new Map<number, boolean>() };
/** When each mark made on this device was last seen unconfirmed. */
const touched = { read: new Map<number, number>(), starred: new Map<number, number>() };
const version = signal(0);
const tabs = new BroadcastChannel("marks");

export function is(flag: Flag, entry: EntrySummary) {
  void version.value;
  return known[flag].get(entry.id) ?? entry[flag];
}

function hold(flag: Flag, on: boolean, ids: number[]) {
  const now = Date.now();
  for (const id of ids) {
    known[flag].set(id, on);
    touched[flag].set(id, now);
  }
}

// A mark is held both as it enters the outbox and as it leaves, for answers that were on their way meanwhile.
let waiting = unsent.peek();
unsent.subscribe((changes) => {
  const now = Date.now();
  for (const change of [...waiting, ...changes]) {
    if ("flag" in change) for (const id of change.ids) touched[change.flag].set(id, now);
  }
  waiting = changes;
});

/** At the start: what was marked before the page was loaded, and is not yet sent. */
export async function recallMarks() {
  await readOutbox();
  for (const change of unsent.value) if ("flag" in change) hold(change.flag, change.on, change.ids);
}

/** Takes marks as they stood at `asked`, but none that would undo a later or unsent one of this device. */
export function learn(flag: Flag, marks: Iterable<[id: number, on: boolean]>, asked: number) {
  const pending = new Set(
    unsent.value.flatMap((change) => ("flag" in change && change.flag === flag ? change.ids : [])),
  );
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

tabs.onmessage = (event: MessageEvent<Marked>) => {
  show(event.data);
  void readOutbox();
};

/** Shows at once, in every tab, and reaches the server when it can. */
export async function mark(entries: EntrySummary[], flag: Flag, on: boolean) {
  const changed = entries.filter((entry) => is(flag, entry) !== on);
  if (!changed.length) return;
  const marked = { flag, on, ids: changed.map((entry) => entry.id), feedIds: changed.map((entry) => entry.feedId) };
  show(marked);
  try {
    await post({ flag, on, ids: marked.ids, at: stamp() });
  } catch (error) {
    show({ ...marked, on: !on });
    throw error;
  }
  tabs.postMessage(marked);
}
