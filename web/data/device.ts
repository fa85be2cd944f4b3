import { type DBSchema, deleteDB, openDB } from "idb";
import type { EntrySummary, FullEntry, Notice, SavedQuery, Session, Subscription } from "../../src/server/api/types.js";
import { ICON_CACHE, IMAGE_CACHE } from "./cache-names.js";

export type Flag = "read" | "starred";

/** Something that the user did, which the server has yet to hear of. `at` is by this device's clock. */
export type Change = { at: number; ids: number[] } & ({ flag: Flag; on: boolean } | { seconds: number });

/** What lists and the budget need of a kept entry, without its body. */
export interface KeptEntry extends EntrySummary {
  bytes: number;
  images: string[];
  /** Whether its whole article is there. */
  whole: boolean;
}

interface Remembered {
  session: Session;
  feeds: Subscription[];
  unread: Map<number, number>;
  notices: Notice[];
  queries: SavedQuery[];
  /** Bytes, by the path of each kept image. */
  images: Map<string, number>;
}

interface Schema extends DBSchema {
  state: { key: keyof Remembered; value: unknown };
  entries: { key: number; value: KeptEntry };
  bodies: { key: number; value: FullEntry };
  outbox: { key: number; value: Change };
}

const NAME = "godwit";

export const database = openDB<Schema>(NAME, 1, {
  upgrade(db) {
    db.createObjectStore("state");
    db.createObjectStore("entries", { keyPath: "id" });
    db.createObjectStore("bodies", { keyPath: "id" });
    db.createObjectStore("outbox", { autoIncrement: true });
  },
  // Another tab is clearing the device: nothing of this one's may be written after it.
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

/** `caches` exists only on HTTPS and localhost. */
const dropPictures = () => Promise.all([IMAGE_CACHE, ICON_CACHE].map((name) => globalThis.caches?.delete(name)));

/** Removes all that was read, but keeps the unsent changes and whose they are. */
export async function forgetEntries() {
  const db = await database;
  const names = ["feeds", "unread", "notices", "queries", "images"] as const;
  await Promise.all([db.clear("entries"), db.clear("bodies"), ...names.map((name) => db.delete("state", name))]);
  await dropPictures();
}

/** Removes everything. The page must be loaded again afterwards. */
export async function clearDevice() {
  (await database).close();
  localStorage.clear();
  await Promise.all([deleteDB(NAME), dropPictures()]);
}
