// Adds, changes and removes destinations.
import { GodwitError, invalid } from "../../errors.js";
import { KINDS } from "../../model/destination-kinds.js";
import * as stored from "../../store/destinations.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { hostOf } from "../host-pauses.js";
import { locate, settlePrivate } from "../outgoing.js";
import { cleanName } from "../subscriptions/create.js";
import { reviewNotice } from "./attempts.js";
import { findDestination, isNamed, makeDue } from "./queue.js";
import { changeAccess, newSigningSecret, type Secrets } from "./secrets.js";
import type { AddedDestination, Destination, DestinationChanges, DestinationRef, NewDestination } from "./types.js";

const MOST = { destinations: 100, name: 100 };

async function present(session: Session, userId: number, rows: stored.DestinationRow[]): Promise<Destination[]> {
  const counts = await stored.countUndelivered(session, userId);
  return rows.map(({ id, name, kind, url, onStar, secrets }) => {
    const { headers = {}, login, token }: Secrets = JSON.parse(secrets);
    const count = (status: string) =>
      counts.find((one) => one.destinationId === id && one.status === status)?.count ?? 0;
    return {
      ...{ id, name, kind, host: hostOf(url), onStar: onStar === 1 },
      // Some services put their key in the name, and leave the password empty.
      ...{ headers: Object.keys(headers), login: login ? login.password && login.username : null },
      ...{ hasToken: Boolean(token), pending: count("pending"), failed: count("failed") },
    };
  });
}

export const list = async ({ store, userId }: Context): Promise<Destination[]> =>
  present(store, userId, await stored.destinationsOf(store, userId));

export async function get({ store, userId }: Context, ref: DestinationRef): Promise<Destination> {
  const [destination] = await present(store, userId, [await findDestination(store, userId, ref)]);
  return destination as Destination;
}

/** The column `private` for an address that the user gives. Throws if the user may not reach it. */
export async function placeOf(context: Context, url: string): Promise<number | null> {
  return (await locate(context, url)) === "unknown" ? null : Number(await settlePrivate(context, url));
}

/** Checks all but the name's being free, and gives the row's values. */
export function checkedDestination(given: NewDestination, signing = newSigningSecret()) {
  const { kind = "webhook" } = given;
  if (!Object.hasOwn(KINDS, kind)) throw invalid(`A destination's kind is one of ${Object.keys(KINDS).join(", ")}.`);
  const name = cleanName(given.name);
  // A name is shown, so a URL that was given in its place must not become one.
  if (!name || name.length > MOST.name || name.includes("://"))
    throw invalid(`A destination needs a name of up to ${MOST.name} characters, which is not its address.`);
  const before = { url: "", signing: kind === "webhook" ? signing : undefined };
  const { url, secrets } = changeAccess(kind, { ...given, url: given.url ?? "" }, before);
  return { name, kind, url, secrets: JSON.stringify(secrets), onStar: Number(given.onStar === true) };
}

export function checkRoom(existing: stored.DestinationRow[], name: string): void {
  if (existing.some((one) => isNamed(one, name)))
    throw new GodwitError("conflict", `You have a destination called “${name}” already.`);
  if (existing.length >= MOST.destinations) throw invalid(`A user may have ${MOST.destinations} destinations at most.`);
}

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
      await makeDue(session, after, ["pending"], context.now());
  });
  return get(context, seen.id);
}

export function remove(context: Context, ref: DestinationRef): Promise<void> {
  const { store, userId } = context;
  return store.write([userId], async (session) => {
    await stored.deleteDestination(session, await findDestination(session, userId, ref));
    await reviewNotice(session, userId, context.now());
  });
}
