import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export function storedIcon({ db }: Session, subscriptionId: number) {
  return db.selectFrom("icons").selectAll().where("subscriptionId", "=", subscriptionId).executeTakeFirst();
}

export async function saveIcon({ db }: Session, icon: Schema["icons"]): Promise<void> {
  // It may have been removed while its icon was on the way.
  if (!(await db.selectFrom("subscriptions").select("id").where("id", "=", icon.subscriptionId).executeTakeFirst()))
    return;
  await db
    .insertInto("icons")
    .values(icon)
    .onConflict((conflict) => conflict.column("subscriptionId").doUpdateSet(icon))
    .execute();
}
