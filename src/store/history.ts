import type { NewHistoryLine } from "../lifecycle/types.js";
import { insertRows } from "./chunks.js";
import type { Session } from "./store.js";

export function addHistory(session: Session, subscriptionId: number, lines: NewHistoryLine[], at: number) {
  const rows = lines.map(({ kind, message, from = null, to = null }) => {
    return { subscriptionId, at, kind, message, fromUrl: from, toUrl: to };
  });
  return insertRows(session, "history", rows);
}

export function historyOf({ db }: Session, subscriptionId: number) {
  return db.selectFrom("history").selectAll().where("subscriptionId", "=", subscriptionId).orderBy("id").execute();
}
