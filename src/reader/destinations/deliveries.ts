// The deliveries that the user asks for, and the list of all recent ones.
import { GodwitError, invalid } from "../../errors.js";
import * as stored from "../../store/destinations.js";
import { currentIds } from "../../store/entry-reads.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { wholeNumber } from "../entries/filter.js";
import { runAtOnce } from "../jobs/run-jobs.js";
import { dateOrNull } from "../subscriptions/list.js";
import { placeOf } from "./checks.js";
import { TEST_ENTRY } from "./message.js";
import { addDeliveries, findDestination, makeDue, queueDeliveries } from "./queue.js";
import type { Delivery, DeliveryFilter, DestinationRef } from "./types.js";

const UNDELIVERED: Delivery["status"][] = ["pending", "failed"];

type Row = Awaited<ReturnType<typeof stored.deliveriesOf>>[number];

const toDelivery = ({ destinationId, createdAt, triedAt, nextTryAt, ...row }: Row): Delivery => ({
  ...row,
  createdAt: new Date(createdAt),
  triedAt: dateOrNull(triedAt),
  nextTryAt: dateOrNull(nextTryAt),
});

/** Those of the last 30 days, newest first. */
export async function deliveries({ store, userId }: Context, filter: DeliveryFilter = {}): Promise<Delivery[]> {
  const { destination, status } = filter;
  if (status && !["pending", "delivered", "failed"].includes(status))
    throw invalid("A delivery's status is pending, delivered or failed.");
  const destinationId = destination === undefined ? undefined : (await findDestination(store, userId, destination)).id;
  const limit = wholeNumber("The limit", filter.limit, 1) ?? 50;
  const rows = await stored.deliveriesOf(store, userId, { destinationId, status: status && [status], limit });
  return rows.map(toDelivery);
}

/** Queues one delivery, and gives it after its first attempt. */
async function deliverNow(
  context: Context,
  ref: DestinationRef,
  queue: (session: Session, destination: stored.DestinationRow) => Promise<number>,
): Promise<Delivery> {
  const { store, userId } = context;
  const seen = await findDestination(store, userId, ref);
  // Its host's name was unknown, or it came from a file. Only the user's own request settles where it may lead.
  const isPrivate = seen.private ?? (await placeOf(context, seen.url));
  const id = await runAtOnce(context, "send", async (session) => {
    const destination = await findDestination(session, userId, seen.id);
    if (destination.private === null && destination.url === seen.url)
      await stored.updateDestination(session, seen.id, { private: isPrivate });
    return queue(session, destination);
  });
  const [row] = await stored.deliveriesOf(store, userId, { id });
  if (!row) throw new GodwitError("not-found", `“${seen.name}” was removed meanwhile.`);
  return toDelivery(row);
}

/** Sends one entry, and gives its delivery after the first attempt. If that failed, `refresh` and `work` try again. */
export function send(context: Context, entryId: number, ref: DestinationRef): Promise<Delivery> {
  wholeNumber("The entry's id", entryId);
  return deliverNow(context, ref, async (session, destination) => {
    const [current = entryId] = await currentIds(session, [entryId]);
    const now = context.now();
    // Pressing again after a failure hurries the delivery that is under way, or the entry would arrive twice.
    const hurried = await makeDue(session, destination, { entryId: current, status: UNDELIVERED, limit: 1 }, now);
    const [id] = hurried.length > 0 ? hurried : await queueDeliveries(session, destination, [current], "user", now);
    if (id === undefined) throw new GodwitError("not-found", `There is no entry ${entryId}.`);
    return id;
  });
}

/** Sends a made-up entry, once. If it arrives, pending deliveries are due at once. */
export async function test(context: Context, ref: DestinationRef): Promise<Delivery> {
  const result = await deliverNow(context, ref, async (session, destination) => {
    const wanted = { cause: "test", entryId: null, title: TEST_ENTRY.title } as const;
    return (await addDeliveries(session, destination, [wanted], context.now()))[0] as number;
  });
  if (result.status === "delivered") await hurry(context, ref, ["pending"]);
  return result;
}

/** Makes pending and failed deliveries due at once, and gives their number. */
export const retry = (context: Context, ref: DestinationRef): Promise<number> => hurry(context, ref, UNDELIVERED);

function hurry({ store, userId, now }: Context, ref: DestinationRef, status: Delivery["status"][]): Promise<number> {
  return store.write([userId], async (session) => {
    const destination = await findDestination(session, userId, ref);
    return (await makeDue(session, destination, { status }, now())).length;
  });
}
