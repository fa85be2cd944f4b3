import { type DBSchema, deleteDB, openDB } from "idb";
import type { EntrySummary, FullEntry, Notice, SavedQuery, Session, Subscription } from "../../src/server/api/types.js";
import { ICON_CACHE, isOwnName, ownName, PICTURE_CACHES } from "./base.js";

export type Flag = "read" | "starred";

/** A mark, a tag or a place in a recording. */
export type Edit = { flag: Flag; on: boolean } | { tag: string; on: boolean } | { seconds: number };

/** Takes back the "mark all read" that had this number. */
type Undo = { undo: number };

/** Something that the user did, which the server has yet to hear of. `at` is by this device's clock. */
export type Change = { at: number; ids: number[] } & (Edit | Undo);

/** What lists and the budget need of a kept entry, without its body. */
export interface KeptEntry extends EntrySummary {
  bytes: number;
  images: string[];
  /** The server has a newer copy. */
  stale?: boolean;
  /** The user starred it, tagged it or marked it unread on this device, so it stays however far down its list it is. */
  chosen?: boolean;
}

interface Remembered {
  session: Session;
  feeds: Subscription[];
  unread: Map<number, number>;
  notices: Notice[];
  queries: SavedQuery[];
  tags: string[];
  /** Bytes, by the path of each kept image. */
  images: Map<string, number>;
  thumbnails: Map<string, number>;
  /** When each image that could not be had was asked for. */
  failedImages: Map<string, number>;
  /** The kept entries know of the server's changes up to this cursor. */
  changes: number;
}

interface Schema extends DBSchema {
  state: { key: keyof Remembered; value: unknown };
  entries: { key: number; value: KeptEntry };
  bodies: { key: number; value: FullEntry };
  outbox: { key: number; value: Change };
}

const NAME = ownName("godwit");

export const database = openDB<Schema>(NAME, 2, {
  upgrade(db, from, _to, transaction) {
    if (from === 0) {
      db.createObjectStore("state");
      db.createObjectStore("entries", { keyPath: "id" });
      db.createObjectStore("bodies", { keyPath: "id" });
      db.createObjectStore("outbox");
    }
    // An earlier release's copies lack fields, so they are fetched again. Its unsent changes stay.
    for (const name of ["entries", "bodies"] as const) void transaction.objectStore(name).clear();
  },
  // Another tab is clearing or upgrading the device: nothing of this one's may be written after it.
  blocking(_from, _to, event) {
    (event.target as IDBDatabase).close();
    location.reload();
  },
});

export async function recall<Name extends keyof Remembered>(name: Name) {
  return (await (await database).get("state", name)) as Remembered[Name] | undefined;
}

/** For copies of what the server holds, so a full disk is no reason to stop. */
export async function remember<Name extends keyof Remembered>(name: Name, value: Remembered[Name]) {
  await (await database).put("state", value, name).catch(() => {});
}

/** Changes those of the entries that the device keeps. */
export async function changeKept(ids: Iterable<number>, change: (kept: KeptEntry) => KeptEntry) {
  const { store, done } = (await database).transaction("entries", "readwrite");
  await Promise.all([done, ...[...ids].map((id) => store.get(id).then((kept) => kept && store.put(change(kept))))]);
}

/** `caches` exists only on HTTPS and localhost. */
const dropPictures = () =>
  Promise.all([...Object.values(PICTURE_CACHES), ICON_CACHE].map((name) => globalThis.caches?.delete(name)));

/** Removes all that was read, but keeps the unsent changes and whose they are. */
export async function forgetEntries() {
  const db = await database;
  const names = (await db.getAllKeys("state")).filter((name) => name !== "session");
  await Promise.all([db.clear("entries"), db.clear("bodies"), ...names.map((name) => db.delete("state", name))]);
  await dropPictures();
}

/** Removes everything. The page must be loaded again afterwards. */
export async function clearDevice() {
  (await database).close();
  for (const name of Object.keys(localStorage).filter(isOwnName)) localStorage.removeItem(name);
  await Promise.all([deleteDB(NAME), dropPictures()]);
}
