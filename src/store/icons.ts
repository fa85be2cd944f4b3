import { insertRows } from "./chunks.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { subscriptionsById } from "./subscriptions.js";

export function storedIcon({ db }: Session, subscriptionId: number) {
  return db.selectFrom("icons").selectAll().where("subscriptionId", "=", subscriptionId).executeTakeFirst();
}

const REPLACE = `("subscriptionId") do update set type = excluded.type, data = excluded.data, "fetchedAt" = excluded."fetchedAt"`;

export async function saveIcon(session: Session, icon: Schema["icons"]): Promise<void> {
  // It may have been removed while its icon was on the way.
  const [subscription] = await subscriptionsById(session, [icon.subscriptionId]);
  if (subscription) await insertRows(session, "icons", [icon], REPLACE);
}
