// Where unsent changes wait. IndexedDB can be seconds behind on a busy device, and drops what it has not committed
// when the page goes. So a change is first written to localStorage, which takes it at once. It then moves to
// IndexedDB, which has more room and reaches the disk sooner.
import { ownName } from "./base.js";
import { type Change, database } from "./device.js";
import { oneAtATime } from "./one-at-a-time.js";

const PREFIX = ownName("unsent:");

function inLocalStorage() {
  const texts = Object.keys(localStorage).flatMap(
    (name) => (name.startsWith(PREFIX) && localStorage.getItem(name)) || [],
  );
  return texts.map((text): Change => JSON.parse(text));
}

async function putInDatabase(changes: Change[]) {
  const { store, done } = (await database).transaction("outbox", "readwrite");
  await Promise.all([done, ...changes.map((change) => store.put(change, change.at))]);
}

const moveToDatabase = oneAtATime(async () => {
  const changes = inLocalStorage();
  await putInDatabase(changes);
  for (const { at } of changes) localStorage.removeItem(PREFIX + at);
});

/** Resolves once the change would survive a reload, which as a rule is at once. */
export async function storeChange(change: Change) {
  try {
    localStorage.setItem(PREFIX + change.at, JSON.stringify(change));
  } catch {
    return putInDatabase([change]);
  }
  moveToDatabase().catch(() => {});
}

/** Those of all tabs, oldest first, each with its key. */
export async function storedChanges() {
  const { store } = (await database).transaction("outbox");
  const [keys, changes] = await Promise.all([store.getAllKeys(), store.getAll()]);
  const all = new Map(keys.map((key, index) => [key, changes[index] as Change]));
  // Read last, so that a change that is moving is found in one place or the other.
  for (const change of inLocalStorage()) all.set(change.at, change);
  return [...all].sort(([a], [b]) => a - b);
}

export async function removeChanges(keys: number[]) {
  for (const key of keys) localStorage.removeItem(PREFIX + key);
  const { store, done } = (await database).transaction("outbox", "readwrite");
  await Promise.all([done, ...keys.map((key) => store.delete(key))]);
}
