import { insertRows } from "./chunks.js";
import type { Session, Store } from "./store.js";

const read = ({ db }: Session, name: string) =>
  db.selectFrom("settings").select("value").where("name", "=", name).executeTakeFirst();

/** A value that all processes share. The first to ask for it sets it to `initial`. */
export async function sharedSetting(store: Store, name: string, initial: string): Promise<string> {
  const known = await read(store, name);
  if (known) return known.value;
  return store.write([], async (session) => {
    await insertRows(session, "settings", [{ name, value: initial }], "do nothing");
    return (await read(session, name))?.value ?? initial;
  });
}
