// Delivers an entry to a destination. A failed attempt asks for this job again, in the transaction that records it.

import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import type { JobPayloads } from "../../model/job.js";
import { deliveriesOf, destinationsOf, updateDeliveries } from "../../store/destinations.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { recordAttempt } from "../destinations/attempts.js";
import { pauseMessage } from "../outgoing.js";

/** Discord asks for such a pause after every few messages. */
const SHORT_PAUSE = 3 * SECOND;

async function findPending(session: Session, userId: number, id: number) {
  const [delivery] = await deliveriesOf(session, userId, { id, status: ["pending"] });
  const destination = (await destinationsOf(session, userId)).find((one) => one.id === delivery?.destinationId);
  return delivery && destination && { delivery, destination };
}

/** Waiting for a host is no attempt. A short pause is sat out; a longer one throws, which puts the job off until its end. */
async function awaitHost(context: Context, url: string, deliveryId: number, signal?: AbortSignal): Promise<void> {
  const wait = ((await context.hosts.until(url)) ?? 0) - context.now();
  if (wait > 0 && wait <= SHORT_PAUSE) await sleep(wait + 10, undefined, { signal }).catch(() => {});
  const until = await context.hosts.until(url);
  if (!until) return;
  const error = pauseMessage(url, until);
  await context.store.write([context.userId], (session) =>
    updateDeliveries(session, [deliveryId], { error, nextTryAt: until }),
  );
  throw new GodwitError("host-paused", error);
}

export async function sendEntry(context: Context, { deliveryId }: JobPayloads["send"], signal?: AbortSignal) {
  const { store, userId } = context;
  const before = await findPending(store, userId, deliveryId);
  if (!before) return;
  // A test is answered at once, with the pause as its failure.
  if (before.delivery.cause !== "test") await awaitHost(context, before.destination.url, deliveryId, signal);
  const { deliver } = await import("../destinations/sender.js");
  const failure = await deliver(context, before.destination, before.delivery, signal);
  const notice = await store.write([userId], async (session) => {
    // The user may have removed the destination, or asked for a retry, meanwhile.
    const current = await findPending(session, userId, deliveryId);
    return current && recordAttempt(session, current.destination, current.delivery, failure, context.now());
  });
  if (notice) context.events.emit(userId, "notice", notice);
}
