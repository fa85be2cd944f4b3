import { signal } from "@preact/signals";
import type { MarkBatch } from "../../src/server/api/types.js";
import { ApiError, api, isOffline, messageOf } from "./api.js";
import { type Change, database, recall } from "./device.js";

const IDS_PER_REQUEST = 5000;
const timeout = 20_000;

/** The changes that the server has yet to confirm, oldest first. All tabs share them. */
export const unsent = signal<Change[]>([]);

/** Why the server, though it answers, has not taken them. */
export const refusal = signal("");

/** How often a star came too late, as its entry had been removed. */
export const lostStars = signal(0);

let writing = 0;
let lastActivity = 0;
let lastTime = 0;

/** The time of a change. No two are equal, so their order is never in doubt. */
export function stamp() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime;
}

/** Whether an answer that was asked for at `time` knows of every change made here. */
export const settledBefore = (time: number) => !writing && !unsent.value.length && lastActivity < time;

export const countUnsent = () => unsent.value.reduce((sum, change) => sum + change.ids.length, 0);

export async function readOutbox() {
  const changes = await (await database).getAll("outbox");
  if (changes.length || unsent.value.length) lastActivity = Date.now();
  unsent.value = changes;
}

/** Stores a change together with its effect on the kept entries, and sends it when it can. */
export async function post(change: Change) {
  writing++;
  try {
    const transaction = (await database).transaction(["outbox", "entries", "bodies"], "readwrite");
    const outbox = transaction.objectStore("outbox");
    const work: Promise<unknown>[] = [transaction.done];
    for (let start = 0; start < change.ids.length; start += IDS_PER_REQUEST) {
      work.push(outbox.add({ ...change, ids: change.ids.slice(start, start + IDS_PER_REQUEST) }));
    }
    const [entries, bodies] = [transaction.objectStore("entries"), transaction.objectStore("bodies")];
    for (const id of change.ids) {
      work.push(
        "flag" in change
          ? entries.get(id).then((entry) => entry && entries.put({ ...entry, [change.flag]: change.on }))
          : bodies.get(id).then((body) => body && bodies.put({ ...body, position: change.seconds })),
      );
    }
    await Promise.all(work);
    await readOutbox();
  } catch {
    // The device is full. The server may still take it; if not, the caller tells the user.
    await send([change]);
  } finally {
    writing--;
    lastActivity = Date.now();
  }
  void flush();
}

async function send(changes: Change[]) {
  const marks: MarkBatch["marks"] = [];
  const positions = new Map<number, number>();
  for (const change of changes) {
    const { ids, at } = change;
    if ("flag" in change) marks.push({ mark: change.on ? change.flag : `un${change.flag}`, ids, at });
    else for (const id of ids) positions.set(id, change.seconds);
  }
  let [missed, starLost] = [false, false];
  if (marks.length) {
    // A clock that was set back must not date a mark in the future.
    const sentAt = Math.max(Date.now(), ...changes.map((change) => change.at));
    const { unknown } = await api("POST /entries/marks", { body: { marks, sentAt }, timeout });
    missed = unknown.length > 0;
    starLost = marks.some(({ mark, ids }) => mark === "starred" && ids.some((id) => unknown.includes(id)));
  }
  for (const [id, seconds] of positions) {
    await api("PUT /entries/{id}/position", { path: [id], body: { seconds }, timeout }).catch((error) => {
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

/** A change leaves the outbox only once the server has it. Two tabs may both send it: its time makes that harmless. */
async function drain() {
  const db = await database;
  for (;;) {
    const { store } = db.transaction("outbox");
    const [keys, changes] = await Promise.all([store.getAllKeys(null, 500), store.getAll(null, 500)]);
    let room = IDS_PER_REQUEST;
    const batch = changes.filter((change) => {
      room -= change.ids.length;
      return room >= 0;
    });
    if (!batch.length) return;
    await send(batch);
    await db.delete("outbox", IDBKeyRange.bound(keys[0], keys[batch.length - 1]));
  }
}

let flushing = Promise.resolve();

/** Sends what it can. What it cannot stays in `unsent`. */
export function flush() {
  flushing = flushing
    .then(drain)
    .then(
      () => "",
      (error) => (isOffline(error) ? "" : messageOf(error)),
    )
    .then((message) => {
      refusal.value = message;
      return readOutbox();
    })
    .catch(() => {});
  return flushing;
}
