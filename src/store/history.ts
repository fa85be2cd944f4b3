import type { NewHistoryLine } from "../lifecycle/types.js";
import type { Session } from "./store.js";

export async function addHistory(
  { db }: Session,
  subscriptionId: number,
  lines: NewHistoryLine[],
  at: number,
): Promise<void> {
  if (lines.length === 0) return;
  const rows = lines.map(({ kind, message, from = null, to = null }) => ({
    subscriptionId,
    at,
    kind,
    message,
    fromUrl: from,
    toUrl: to,
  }));
  await db.insertInto("history").values(rows).execute();
}

export function historyOf({ db }: Session, subscriptionId: number) {
  return db.selectFrom("history").selectAll().where("subscriptionId", "=", subscriptionId).orderBy("id").execute();
}
