import { openStore } from "../../src/store/open.js";

export async function withStore(database, work) {
  const store = await openStore(database);
  return work(store).finally(store.close);
}

/** Every row of every table but the search index, in an order that both engines agree on. */
export const allRows = (database) =>
  withStore(database, async ({ db }) => {
    const tables = {};
    for (const { name } of await db.introspection.getTables()) {
      if (name.startsWith("search")) continue;
      const rows = await db.selectFrom(name).selectAll().execute();
      const order = (row) => `${row.id ?? row.entryId ?? ""}`.padStart(16) + JSON.stringify(row);
      tables[name] = rows.sort((a, b) => (order(a) < order(b) ? -1 : 1));
    }
    return tables;
  });
