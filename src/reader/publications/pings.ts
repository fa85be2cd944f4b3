// Tells a published feed's hub and cloud that it has changed.

import { MINUTE, SECOND } from "../../duration.js";
import { messageOf } from "../../errors.js";
import { enqueue } from "../../store/jobs.js";
import type { Session } from "../../store/store.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";
import { postForm } from "../push/requests.js";
import { within } from "../time-limit.js";
import { upToDate } from "./current.js";
import { own, ownAddresses, type Stored, save, versionOf } from "./stored.js";
import type { FeedAddresses } from "./types.js";

/** Whoever posts waits for the ping. */
const PING_TIME = 5 * SECOND;
const RETRY_AFTER = 5 * MINUTE;
const MOST_TRIES = 5;
const NO_ADDRESS = "No ping was sent, as this Godwit does not know its own address. Set GODWIT_PUBLIC_URL.";

/** Has the worker watch a feed that names a hub or a cloud. */
export async function schedulePings(session: Session, { name, userId, details: { hub, cloud } }: Stored, now: number) {
  const url = hub ?? cloud;
  if (url) await enqueue(session, [{ kind: "ping", key: name, userId, url, payload: { name } }], now);
}

/** Gives the reason for a failure. */
async function sendPings(context: Context, stored: Stored, urls: FeedAddresses, stop?: AbortSignal) {
  const { hub, cloud, cloudPing } = stored.details;
  const allowPrivate = (await findUser(context.store, context.userId))?.allowPrivate === 1;
  const tell = (who: "hub" | "cloud", url: string, form: Record<string, string>) =>
    within(PING_TIME, [stop], (signal) =>
      postForm(context, { who, url, allowPrivate }, form, signal).then(
        () => undefined,
        (error) => `The ${who} was not told. ${signal.aborted ? "It did not answer in time." : messageOf(error)}`,
      ),
    );
  // Hubs differ in which of the two names they read.
  const form = (url: string) => ({ "hub.mode": "publish", "hub.url": url, "hub.topic": url });
  const failures = await Promise.all([
    ...(hub ? Object.values(urls).map((url) => tell("hub", hub, form(url))) : []),
    cloud && tell("cloud", cloudPing ?? new URL("ping", cloud).href, { url: urls.rss }),
  ]);
  return [...new Set(failures.filter(Boolean))].join(" ") || undefined;
}

/** Tells the feed's hub and cloud of a version that they have not been told of. A failure is stored, not thrown. */
export async function announce(
  context: Context,
  given: Stored,
  { urls, again, signal }: { urls?: FeedAddresses; again?: boolean; signal?: AbortSignal } = {},
): Promise<void> {
  if (!given.details.hub && !given.details.cloud) return;
  const { store, userId } = context;
  const { stored } = await upToDate(context, given);
  const now = context.now();
  const version = versionOf(stored, now);
  const addresses = urls ?? (context.settings.publicUrl ? ownAddresses(context, stored.name) : undefined);
  const last = stored.details.ping?.version === version && !again ? stored.details.ping : undefined;
  // Without an address nothing is tried, and a process that has one takes over at once.
  const due =
    !last || (last.error && addresses && last.tries < MOST_TRIES && now >= last.at + last.tries * RETRY_AFTER);
  if (!due) return;
  const error = addresses ? await sendPings(context, stored, addresses, signal) : NO_ADDRESS;
  if (signal?.aborted) return;
  const ping = { version, at: now, tries: (last?.tries ?? 0) + (addresses ? 1 : 0), error };
  await store.write([userId], async (session) => save(session, await own(context, stored.name, session), { ping }));
}
