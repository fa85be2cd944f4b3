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

type Wanted = Pick<stored.DeliveryRow, "cause" | "entryId" | "title">;

/** Makes deliveries that are due at once, and gives their ids. */
export async function addDeliveries(session: Session, to: stored.DestinationRow, wanted: Wanted[], now: number) {
  const start = { destinationId: to.id, status: "pending", attempts: 0, error: null, triedAt: null } as const;
  const newId = () => `msg_${randomUUID().replaceAll("-", "")}`;
  const rows = wanted.map((one) => ({ ...one, ...start, messageId: newId(), createdAt: now, nextTryAt: now }));
  const ids = await stored.insertDeliveries(session, rows);
  await stored.enqueueDeliveries(session, to, ids, now);
  return ids;
}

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
  const wanted = entries.map((entry) => ({
    cause,
    entryId: entry.id,
    title: shorten(entry.title || entry.excerpt, 200),
  }));
  return addDeliveries(session, destination, wanted, now);
}

/** For entries that a rule has matched. It never fails for an unknown name, as that would undo the poll. */
export async function queueForRule(session: Session, userId: number, name: string, entryIds: number[], now: number) {
  const destination = (await stored.destinationsOf(session, userId)).find((one) => isNamed(one, name));
  if (destination) await queueDeliveries(session, destination, entryIds, "rule", now);
}

/** For entries that have just got a star that they did not have. */
export async function queueForStars(session: Session, userId: number, entryIds: number[], now: number) {
  if (entryIds.length === 0) return;
  for (const destination of await stored.destinationsOf(session, userId))
    if (destination.onStar) await queueDeliveries(session, destination, entryIds, "star", now);
}

/**
 * Makes a destination's deliveries due at once, under their old ids, and gives those. One that had been given up gets
 * all its attempts anew. Tests are left alone.
 */
export async function makeDue(session: Session, to: stored.DestinationRow, which: stored.Which, now: number) {
  const all = await stored.deliveriesOf(session, to.userId, { ...which, destinationId: to.id });
  const deliveries = all.filter(({ cause }) => cause !== "test").reverse();
  const ids = deliveries.map(({ id }) => id);
  const failed = deliveries.flatMap(({ id, status }) => (status === "failed" ? id : []));
  await stored.updateDeliveries(session, failed, { attempts: 0 });
  await stored.updateDeliveries(session, ids, { status: "pending", nextTryAt: now });
  await stored.enqueueDeliveries(session, to, ids, now);
  return ids;
}
