// Queues deliveries, inside the transaction that causes them: a rule's match, a star, or the user's own request.
import { randomUUID } from "node:crypto";
import { DAY } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { shorten } from "../../lifecycle/items.js";
import * as stored from "../../store/destinations.js";
import type { Session } from "../../store/store.js";

/** How long deliveries are listed, and keep a rule or a star from sending their entry again. */
const KEPT_FOR = 30 * DAY;

export const isNamed = ({ name }: { name: string }, typed: string): boolean => {
  const fold = (text: string) => text.replace(/\s+/g, " ").trim().normalize("NFKC").toLowerCase();
  return fold(name) === fold(typed);
};

/** By its name, in any case, or by its id. Throws `not-found`. */
export async function findDestination(session: Session, userId: number, ref: string | number) {
  const all = await stored.destinationsOf(session, userId);
  const found = all.find((one) => (typeof ref === "number" ? one.id === ref : isNamed(one, ref)));
  if (found) return found;
  // What was given is not repeated, as it may be a URL with a secret.
  const names = all.map(({ name }) => `“${name}”`).join(", ");
  throw new GodwitError("not-found", `There is no such destination. You have ${names || "none yet"}.`);
}

export const newDelivery = (
  destinationId: number,
  { cause, entryId, title }: Pick<stored.DeliveryRow, "cause" | "entryId" | "title">,
  now: number,
): Omit<stored.DeliveryRow, "id"> => ({
  ...{ destinationId, cause, entryId, title, messageId: `msg_${randomUUID().replaceAll("-", "")}` },
  ...{ status: "pending", attempts: 0, error: null, createdAt: now, triedAt: null, nextTryAt: now },
});

/** Gives the deliveries' ids. Only the user's own request sends an entry that has been sent there before. */
export async function queueDeliveries(
  session: Session,
  destination: stored.DestinationRow,
  entryIds: number[],
  cause: "rule" | "star" | "user",
  now: number,
): Promise<number[]> {
  const { id, userId } = destination;
  await stored.forgetDeliveries(session, id, now - KEPT_FOR);
  const entries = await stored.sendableEntries(session, userId, entryIds, cause === "user" ? undefined : id);
  const ids = await stored.insertDeliveries(
    session,
    entries.map((entry) =>
      newDelivery(id, { cause, entryId: entry.id, title: shorten(entry.title || entry.excerpt, 200) }, now),
    ),
  );
  await stored.enqueueDeliveries(session, destination, ids, now);
  return ids;
}

/** For entries that a rule has matched. It never fails for an unknown name, as that would undo the poll. */
export async function queueForRule(session: Session, userId: number, name: string, entryIds: number[], now: number) {
  if (entryIds.length === 0) return;
  const destination = (await stored.destinationsOf(session, userId)).find((one) => isNamed(one, name));
  if (destination) await queueDeliveries(session, destination, entryIds, "rule", now);
}

/** For entries that have just got a star that they did not have. */
export async function queueForStars(session: Session, userId: number, entryIds: number[], now: number) {
  if (entryIds.length === 0) return;
  for (const destination of await stored.destinationsOf(session, userId))
    if (destination.onStar) await queueDeliveries(session, destination, entryIds, "star", now);
}

/** Makes deliveries due at once, under their old ids. One that had been given up gets all its attempts anew. */
export async function reopen(
  session: Session,
  destination: stored.DestinationRow,
  deliveries: stored.DeliveryRow[],
  now: number,
): Promise<void> {
  const ids = deliveries.map(({ id }) => id);
  const failed = deliveries.flatMap(({ id, status }) => (status === "failed" ? id : []));
  await stored.updateDeliveries(session, failed, { attempts: 0 });
  await stored.updateDeliveries(session, ids, { status: "pending", nextTryAt: now });
  await stored.enqueueDeliveries(session, destination, ids, now);
}

/** Reopens all of a destination's deliveries with such a status, and gives their number. */
export async function makeDue(
  session: Session,
  destination: stored.DestinationRow,
  status: stored.DeliveryRow["status"][],
  now: number,
): Promise<number> {
  const all = await stored.deliveriesOf(session, destination.userId, { destinationId: destination.id, status });
  const deliveries = all.filter(({ cause }) => cause !== "test").reverse();
  await reopen(session, destination, deliveries, now);
  return deliveries.length;
}
