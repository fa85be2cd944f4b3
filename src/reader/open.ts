import { DAY, parseDuration } from "../duration.js";
import { GodwitError, messageOf } from "../errors.js";
import type { HttpClient, HttpOptions } from "../http/types.js";
import { openStore } from "../store/open.js";
import type { Context } from "./context.js";
import { createEvents } from "./events.js";
import { type Reader, readersOn } from "./reader.js";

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
    throw new GodwitError("invalid-argument", `${variable}: ${messageOf(error)}`);
  }
}

function settingsOf(options: ReaderOptions): Context["settings"] {
  const publicUrl = (options.publicUrl ?? process.env.GODWIT_PUBLIC_URL)?.replace(/\/+$/, "") || undefined;
  if (publicUrl && !(/^https?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new GodwitError("invalid-argument", "The public URL must begin with http:// or https://.");
  }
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
  const { now, random = Math.random } = options;
  const settings = settingsOf(options);
  const store = await openStore(options.database ?? "");
  let client: Promise<HttpClient> | undefined;
  let closing: Promise<void> | undefined;

  function http(): Promise<HttpClient> {
    client ??= import("../http/client.js").then(({ createHttpClient }) => createHttpClient(options.http));
    return client;
  }

  function close(): Promise<void> {
    closing ??= Promise.resolve(client)
      .then((opened) => opened?.close())
      .finally(store.close);
    return closing;
  }

  const shared = {
    store,
    now: now ? () => now().getTime() : Date.now,
    random,
    http,
    events: createEvents(),
    settings,
  };
  return readersOn(shared, close)(options.user).catch((error) => close().then(() => Promise.reject(error)));
}
