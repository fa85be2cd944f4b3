// Adds, changes and removes destinations.
import type { Secrets } from "../../model/destination.js";
import * as stored from "../../store/destinations.js";
import type { Context } from "../context.js";
import { hostOf } from "../host-pauses.js";
import { reviewNotice } from "./attempts.js";
import { changeAccess, checkedDestination, checkRoom, placeOf } from "./checks.js";
import { findDestination, makeDue } from "./queue.js";
import type { AddedDestination, Destination, DestinationChanges, DestinationRef, NewDestination } from "./types.js";

type Counts = Awaited<ReturnType<typeof stored.countUndelivered>>;

function toDestination({ id, name, kind, url, onStar, secrets }: stored.DestinationRow, counts: Counts): Destination {
  const { headers = {}, login, token }: Secrets = JSON.parse(secrets);
  const count = (status: string) => counts.find((one) => one.destinationId === id && one.status === status)?.count ?? 0;
  return {
    ...{ id, name, kind, host: hostOf(url), onStar: onStar === 1 },
    // Some services put their key in the name, and leave the password empty.
    ...{ headers: Object.keys(headers), login: login ? login.password && login.username : null },
    ...{ hasToken: Boolean(token), pending: count("pending"), failed: count("failed") },
  };
}

/** Oldest first, without their URLs and other secrets. */
export async function list({ store, userId }: Context): Promise<Destination[]> {
  const counts = await stored.countUndelivered(store, userId);
  return (await stored.destinationsOf(store, userId)).map((row) => toDestination(row, counts));
}

export const get = async ({ store, userId }: Context, ref: DestinationRef): Promise<Destination> =>
  toDestination(await findDestination(store, userId, ref), await stored.countUndelivered(store, userId));

/** The result's `secret` signs a webhook's requests, and is not given again. */
export async function add(context: Context, given: NewDestination): Promise<AddedDestination> {
  const { store, userId } = context;
  const values = checkedDestination(given);
  const isPrivate = await placeOf(context, values.url);
  const { id } = await store.write([userId], async (session) => {
    checkRoom(await stored.destinationsOf(session, userId), values.name);
    return stored.insertDestination(session, { ...values, userId, private: isPrivate, createdAt: context.now() });
  });
  return { ...(await get(context, id)), secret: (JSON.parse(values.secrets) as Secrets).signing ?? null };
}

/** With a new address or sign-in, pending deliveries are due at once. A new origin gets none of the old one's secrets. */
export async function edit(context: Context, ref: DestinationRef, changes: DestinationChanges): Promise<Destination> {
  const { store, userId } = context;
  const { onStar, ...access } = changes;
  const changed = ({ kind, url, secrets }: stored.DestinationRow) =>
    changeAccess(kind, access, { url, ...JSON.parse(secrets) });
  const seen = await findDestination(store, userId, ref);
  const isPrivate = access.url === undefined ? undefined : await placeOf(context, changed(seen).url);
  await store.write([userId], async (session) => {
    const before = await findDestination(session, userId, seen.id);
    const { url, secrets } = changed(before);
    const values = { url, secrets: JSON.stringify(secrets), onStar: Number(onStar ?? before.onStar) };
    const after = await stored.updateDestination(session, before.id, { ...values, private: isPrivate });
    if (Object.values(access).some((value) => value !== undefined))
      await makeDue(session, after, { status: ["pending"] }, context.now());
  });
  return get(context, seen.id);
}

/** With its deliveries, pending ones too. Rules stop sending there, and keep their other actions. */
export function remove(context: Context, ref: DestinationRef): Promise<void> {
  const { store, userId } = context;
  return store.write([userId], async (session) => {
    await stored.deleteDestination(session, await findDestination(session, userId, ref));
    await reviewNotice(session, userId, context.now());
  });
}
