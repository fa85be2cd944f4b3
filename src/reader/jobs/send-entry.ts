// Delivers an entry to a destination. A failed attempt asks for this job again, in the transaction that records it.
import { deliveriesOf, destinationsOf, updateDeliveries } from "../../store/destinations.js";
import type { Session } from "../../store/store.js";
import { recordAttempt } from "../destinations/attempts.js";
import { pauseMessage } from "../outgoing.js";
import type { JobHandler } from "./job.js";

async function findPending(session: Session, userId: number, id: number) {
  const [delivery] = await deliveriesOf(session, userId, { id, status: ["pending"] });
  const destination = (await destinationsOf(session, userId)).find((one) => one.id === delivery?.destinationId);
  return delivery && destination && { delivery, destination };
}

export const sendJob: JobHandler<"send"> = {
  async run(context, { deliveryId }, signal) {
    const { store, userId } = context;
    const before = await findPending(store, userId, deliveryId);
    if (!before) return undefined;
    // Waiting out a host's pause is no attempt. A test is answered at once, with that pause.
    const pausedUntil = before.delivery.cause !== "test" && (await context.hosts.until(before.destination.url));
    if (pausedUntil) {
      const values = { error: pauseMessage(before.destination.url, pausedUntil), nextTryAt: pausedUntil };
      await store.write([userId], (session) => updateDeliveries(session, [deliveryId], values));
      return pausedUntil;
    }
    const { deliver } = await import("../destinations/sender.js");
    const failure = await deliver(context, before.destination, before.delivery, signal);
    const notice = await store.write([userId], async (session) => {
      // The user may have removed the destination, or asked for a retry, meanwhile.
      const current = await findPending(session, userId, deliveryId);
      return current && recordAttempt(session, current.destination, current.delivery, failure, context.now());
    });
    if (notice) context.events.emit(userId, "notice", notice);
    return undefined;
  },
};
