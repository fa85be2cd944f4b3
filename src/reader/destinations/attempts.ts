// Records how an attempt went: when the delivery is tried again, when it is given up, and what the user is told.
import { HOUR, MINUTE, SECOND } from "../../duration.js";
import * as stored from "../../store/destinations.js";
import { closeNotices, noticesOf, rewordNotice } from "../../store/notices.js";
import type { Session } from "../../store/store.js";
import { noticesFeed, raiseNotice } from "../notices/raise.js";
import type { Notice } from "../types.js";
import type { Failure } from "./sender.js";

/** After the first, second and further failures: three days in all. */
const WAITS = [5 * SECOND, MINUTE, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
const NOTICE_AT_ATTEMPT = 5;

/** Gives the notice that it has raised. */
export async function recordAttempt(
  session: Session,
  destination: stored.DestinationRow,
  delivery: stored.DeliveryRow,
  failure: Failure | undefined,
  now: number,
): Promise<Notice | undefined> {
  const { userId, id: destinationId } = destination;
  if (!failure) {
    const values = { status: "delivered", attempts: delivery.attempts + 1, error: null } as const;
    await stored.updateDeliveries(session, [delivery.id], { ...values, triedAt: now, nextTryAt: null });
    return reviewNotice(session, userId, now);
  }

  const { error, blame, notBefore = 0 } = failure;
  // Where the host does not answer, one request stands for all that are due, so that a thousand cost one timeout.
  const isShared = blame === "host" || blame === "network";
  const due = isShared ? await stored.deliveriesOf(session, userId, { destinationId, dueBy: now }) : [];
  const others = due.filter(({ id, cause }) => id !== delivery.id && cause !== "test");
  let isNews = false;
  for (const one of [delivery, ...others]) {
    const attempts = one.attempts + 1;
    const wait = WAITS[attempts - 1] ?? (blame === "network" ? HOUR : undefined);
    const ends = wait === undefined || blame === "entry" || one.cause === "test";
    // It goes behind the others, in case its own entry is what the host cannot take.
    const nextTryAt = ends ? null : Math.max(now + wait, notBefore) - Number(one !== delivery);
    const status = ends ? "failed" : "pending";
    await stored.updateDeliveries(session, [one.id], { status, attempts, error, triedAt: now, nextTryAt });
    if (nextTryAt) await stored.enqueueDeliveries(session, destination, [one.id], nextTryAt);
    isNews ||= one.cause !== "test" && (ends || attempts === NOTICE_AT_ATTEMPT);
  }
  return reviewNotice(session, userId, now, isNews);
}

async function describeTrouble(session: Session, userId: number): Promise<string> {
  const counts = await stored.countUndelivered(session, userId, NOTICE_AT_ATTEMPT);
  const sentences: string[] = [];
  for (const { id, name } of await stored.destinationsOf(session, userId)) {
    for (const { status, count } of counts.filter(({ destinationId }) => destinationId === id)) {
      const entries = count === 1 ? "1 entry" : `${count} entries`;
      const why = await stored.lastError(session, id, status);
      const does = status === "failed" ? "has given up sending" : "is still trying to send";
      sentences.push(`Godwit ${does} ${entries} to “${name}”. ${why}`);
    }
  }
  return sentences.join(" ");
}

/** A user has one notice for all destinations. This keeps it true, closes it once all has arrived, and raises it on news. */
export async function reviewNotice(session: Session, userId: number, now: number, isNews = false) {
  const open = (await noticesOf(session, userId)).find(({ kind }) => kind === "undelivered");
  if (!open && !isNews) return undefined;
  const message = await describeTrouble(session, userId);
  if (open && message) await rewordNotice(session, open.id, message);
  else if (open) await closeNotices(session, open.feedId, ["undelivered"]);
  else if (message)
    return raiseNotice(session, await noticesFeed(session, userId, now), { kind: "undelivered", message }, now);
  return undefined;
}
