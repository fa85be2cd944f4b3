// `openReader`: opens the database, and sets up what all of its users share.

import { DAY, parseDuration } from "../duration.js";
import { invalid, messageOf } from "../errors.js";
import type { HttpClient, HttpOptions } from "../http/types.js";
import { openStore } from "../store/open.js";
import type { Context } from "./context.js";
import { createEvents } from "./events.js";
import { createHostPauses } from "./host-pauses.js";
import { type Reader, readersOn } from "./reader.js";
import { createScheduler } from "./refresh/scheduler.js";
import { storedTlsSessions } from "./tls-sessions.js";

export interface ReaderOptions {
  /** A SQLite file's path, made if it is not there, or a `postgres://` URL. */
  database: string;
  /** The user to act as, by name or id. The first user, `owner`, unless given. */
  user?: string | number;
  /** The clock. */
  now?: () => Date;
  /** The jitter's source, from 0 up to 1. */
  random?: () => number;
  /** The resolver, proxy variables and time limit of outgoing requests. */
  http?: HttpOptions;
  /** Milliseconds of nothing but 404 after which a feed is missing. `GODWIT_MISSING_AFTER`, or 7 days. */
  missingAfter?: number;
  /** Milliseconds after which `work` prunes read entries. `GODWIT_PRUNE_AFTER`, or never. */
  pruneAfter?: number;
  /** Where others reach the server. `GODWIT_PUBLIC_URL`. */
  publicUrl?: string;
}

function daysIn(variable: string): number | undefined {
  const text = process.env[variable];
  try {
    return text ? parseDuration(text, "d") : undefined;
  } catch (error) {
    throw invalid(`${variable}: ${messageOf(error)}`);
  }
}

function settingsOf(options: ReaderOptions): Context["settings"] {
  const publicUrl = (options.publicUrl ?? process.env.GODWIT_PUBLIC_URL)?.replace(/\/+$/, "") || undefined;
  if (publicUrl && !(/^https?:\/\//.test(publicUrl) && URL.parse(publicUrl)))
    throw invalid("The public URL must begin with http:// or https://.");
  return {
    missingAfter: options.missingAfter ?? daysIn("GODWIT_MISSING_AFTER") ?? 7 * DAY,
    // Whoever writes 0 means "off" more often than "everything".
    pruneAfter: (options.pruneAfter ?? daysIn("GODWIT_PRUNE_AFTER")) || undefined,
    publicUrl,
  };
}

/**
 * Opens a database of subscriptions and entries.
 *
 * @example
 * const reader = await openReader({ database: "feeds.db" });
 * await reader.subscribe("https://example.org/feed.xml");
 * await reader.refresh();
 * await reader.close();
 */
export async function openReader(options: ReaderOptions): Promise<Reader> {
  const { now: clock, random = Math.random } = options;
  const settings = settingsOf(options);
  const store = await openStore(options.database ?? "");
  const now = clock ? () => clock().getTime() : Date.now;
  const writes = new Set<Promise<void>>();
  let client: Promise<HttpClient> | undefined;
  let closing: Promise<void> | undefined;

  const writeAside: Context["writeAside"] = (work) => {
    const forget = () => void writes.delete(write);
    const write = store.write([], work).then(forget, forget);
    writes.add(write);
    return write;
  };
  const tlsSessions = storedTlsSessions({ store, now, writeAside });

  function http(): Promise<HttpClient> {
    client ??= import("../http/client.js").then(({ createHttpClient }) =>
      createHttpClient({ now, tlsSessions, ...options.http }),
    );
    return client;
  }

  async function closeAll(): Promise<void> {
    await (await client)?.close();
    tlsSessions.flush();
    await Promise.all(writes);
  }

  const close = () => (closing ??= closeAll().finally(store.close));
  const hosts = createHostPauses(store, now, writeAside);
  const scheduler = createScheduler(hosts);
  const shared = { store, now, random, http, hosts, scheduler, events: createEvents(), writeAside, settings };
  return readersOn(shared, close)(options.user).catch((error) => close().then(() => Promise.reject(error)));
}
