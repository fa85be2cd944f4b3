// Destinations in the full export. Their deliveries stay behind, so that a restore sends nothing.
import { z } from "zod";
import { GodwitError } from "../../errors.js";
import { destinationKind, destinationSecrets } from "../../model/destination.js";
import { text } from "../../model/fields.js";
import { destinationsOf, insertDestination } from "../../store/destinations.js";
import type { Session } from "../../store/store.js";
import { checkedDestination, checkRoom } from "./checks.js";
import { isNamed } from "./queue.js";

export const destinationRecord = z.object({
  type: z.literal("destination"),
  name: text,
  kind: destinationKind,
  url: text,
  onStar: z.boolean(),
  secrets: destinationSecrets,
});
export type DestinationRecord = z.infer<typeof destinationRecord>;

export async function destinationRecords(session: Session, userId: number): Promise<DestinationRecord[]> {
  return (await destinationsOf(session, userId)).map(({ name, kind, url, onStar, secrets }) => ({
    ...{ type: "destination", name, kind, url },
    ...{ onStar: onStar === 1, secrets: JSON.parse(secrets) },
  }));
}

/**
 * Gives the reason if it is left out. Rules that name it must then not send, as the name may be another destination's.
 * It has no right to private addresses until the user tests it.
 */
export async function restoreDestination(
  session: Session,
  userId: number,
  { secrets: { signing, login, ...secrets }, ...record }: DestinationRecord,
  now: number,
): Promise<{ added: boolean; reason?: string }> {
  const existing = await destinationsOf(session, userId);
  let values: ReturnType<typeof checkedDestination>;
  try {
    const given = { ...record, ...secrets, login: login && { name: login.username, password: login.password } };
    values = checkedDestination(given, signing);
    if (existing.some((one) => isNamed(one, values.name) && one.kind === values.kind && one.url === values.url))
      return { added: false };
    checkRoom(existing, values.name);
  } catch (error) {
    if (!(error instanceof GodwitError)) throw error;
    return { added: false, reason: error.message };
  }
  await insertDestination(session, { ...values, userId, private: null, createdAt: now });
  return { added: true };
}
