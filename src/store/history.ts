import type { NewHistoryLine } from "../lifecycle/types.js";
import { insertRows } from "./chunks.js";
import type { Session } from "./store.js";

export function addHistory(session: Session, subscriptionId: number, lines: NewHistoryLine[], at: number) {
  const rows = lines.map(({ kind, message, from: fromUrl = null, to: toUrl = null }) => ({
    subscriptionId,
    at,
    kind,
    message,
    fromUrl,
    toUrl,
  }));
  return insertRows(session, "history", rows);
}

export function historyOf({ db }: Session, subscriptionId: number) {
  return db.selectFrom("history").selectAll().where("subscriptionId", "=", subscriptionId).orderBy("id").execute();
}
