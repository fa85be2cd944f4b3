import { signal } from "@preact/signals";
import { addTo } from "../../src/groups.js";
import { withTag } from "../../src/query/tags.js";
import type { MarkBatch } from "../../src/server/api/types.js";
import { ApiError, api, isOffline, messageOf } from "./api.js";
import { type Change, changeKept, type KeptEntry, recall } from "./device.js";
import { oneAtATime } from "./one-at-a-time.js";
import { removeChanges, storeChange, storedChanges } from "./outbox-storage.js";

export const IDS_PER_REQUEST = 5000;
const timeout = 20_000;

/** The changes that the server has yet to confirm, oldest first. All tabs share them. */
export const unsent = signal<Change[]>([]);

/** Why the server, though it answers, has not taken them. */
export const refusal = signal("");

/** How often a star or a tag came too late, as its entry had been removed. */
export const lostStars = signal(0);

let lastActivity = 0;
let lastTime = 0;

/** The time of a change, which is also its key. Each is later than the last, and its fraction tells tabs apart. */
export function stamp() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime + Math.random() / 2;
}

/** Whether an answer that was asked for at `time` knows of every change made here. */
export const settledBefore = (time: number) => !unsent.value.length && lastActivity < time;

export const countUnsent = () => unsent.value.reduce((sum, change) => sum + change.ids.length, 0);

function setUnsent(changes: Change[]) {
  if (changes.length || unsent.value.length) lastActivity = Date.now();
  unsent.value = changes;
}

export const readOutbox = async () => setUnsent((await storedChanges()).map(([, change]) => change));

/** Takes note of a change that this tab or another has just stored. */
export const noteUnsent = (change: Change) => setUnsent([...unsent.value, change]);

/** Resolves once the change is safe on the device, and sends it when it can. */
export async function post(change: Change) {
  // If the device is full, the server may still take it. If not, the caller tells the user.
  await storeChange(change).catch(() => send([change]));
  noteUnsent(change);
  void flush();
}

async function send(changes: Change[]) {
  const marks: MarkBatch["marks"] = [];
  const tagged = changes.filter((change) => "tag" in change);
  const places = new Map<number, { seconds: number; at: number }>();
  for (const change of changes) {
    const { ids, at } = change;
    if ("flag" in change) marks.push({ mark: change.on ? change.flag : `un${change.flag}`, ids, at });
    else if ("seconds" in change) for (const id of ids) places.set(id, { seconds: change.seconds, at });
    else if ("undo" in change) await api("POST /entries/undo-mark-all-read", { body: { undo: change.undo }, timeout });
  }
  // A clock that was set back must not date a change in the future.
  const sentAt = () => Math.max(Date.now(), ...changes.map((change) => change.at));
  let [missed, starLost] = [false, false];
  if (marks.length) {
    const { unknown } = await api("POST /entries/marks", { body: { marks, sentAt: sentAt() }, timeout });
    missed = unknown.length > 0;
    starLost = marks.some(({ mark, ids }) => mark === "starred" && ids.some((id) => unknown.includes(id)));
  }
  for (const { tag, on, ids, at } of tagged) {
    const body = { ids, [on ? "add" : "remove"]: [tag], at, sentAt: sentAt() };
    const { unknown } = await api("POST /entries/tags", { body, timeout });
    missed ||= unknown.length > 0;
    starLost ||= on && unknown.length > 0;
  }
  for (const [id, place] of places) {
    const body = { ...place, sentAt: sentAt() };
    await api("PUT /entries/{id}/position", { path: [id], body, timeout }).catch((error) => {
      if (error.status !== 404) throw error;
      missed = true;
    });
  }
  // Entries that are gone need no mark. But to another user's session, all of them look gone.
  if (missed && (await api("GET /session")).user.id !== (await recall("session"))?.user.id) {
    throw new ApiError("other-user", "Another user has signed in here.");
  }
  if (starLost) lostStars.value++;
}

function afterChange(entry: KeptEntry, change: Change): KeptEntry {
  if ("flag" in change) return { ...entry, [change.flag]: change.on };
  if ("tag" in change) return { ...entry, tags: withTag(entry.tags, change) };
  return "seconds" in change ? { ...entry, position: change.seconds } : entry;
}

/** Until now the outbox has corrected the kept entries whenever they were read. */
async function applyToKept(changes: Change[]) {
  const byEntry = new Map<number, Change[]>();
  for (const change of changes) for (const id of change.ids) addTo(byEntry, id, change);
  await changeKept(byEntry.keys(), (kept) => (byEntry.get(kept.id) ?? []).reduce(afterChange, kept));
}

/** A change leaves the outbox only once the server has it. Two tabs may both send it: its time makes that harmless. */
async function drain() {
  for (;;) {
    let room = IDS_PER_REQUEST;
    const batch = (await storedChanges()).slice(0, 500).filter(([, change]) => {
      room -= change.ids.length;
      return room >= 0;
    });
    if (!batch.length) return;
    const changes = batch.map(([, change]) => change);
    await send(changes);
    // A full disk must not keep the outbox from emptying.
    await applyToKept(changes).catch(() => {});
    await removeChanges(batch.map(([key]) => key));
  }
}

/** Sends what it can, and never fails. What it cannot send stays in `unsent`. */
export const flush = oneAtATime(async () => {
  refusal.value = await drain().then(
    () => "",
    (error) => (isOffline(error) ? "" : messageOf(error)),
  );
  await readOutbox().catch(() => {});
});
