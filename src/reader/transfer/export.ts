// Writes the full export: all that a user has, as gzipped JSON Lines.

import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { GodwitError } from "../../errors.js";
import { groupBy, pluck } from "../../groups.js";
import { destinationsOf } from "../../store/destinations.js";
import * as rows from "../../store/export-reads.js";
import { noticeRows } from "../../store/notices.js";
import { publicationsOf } from "../../store/publications.js";
import { queriesOf } from "../../store/queries.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { type ExportRecord, FORMAT, VERSION } from "./export-format.js";
import { writePrivately } from "./private-file.js";
import type { FileOptions } from "./types.js";

/** Columns that mean nothing in another database. JSON leaves out what is undefined. */
const LOCAL = Object.fromEntries(
  [
    ...["userId", "mergedInto", "private", "unread", "leaseUntil", "leaseHolder", "revision"],
    ...["markAllId", "picture", "story", "duplicate"],
  ].map((name) => [name, undefined]),
);
const portable = <Row extends object>(row: Row): Row => Object.assign(row, LOCAL);

/** Characters that another thread compresses while the next are read. Feed by feed, an export takes a third longer. */
const PIECE = 1 << 18;

/** Feeds whose past is read together. One by one, an export from PostgreSQL takes a fifth longer. */
const FEEDS = 100;

function pastOf(subscriptionId: number, pasts: Awaited<ReturnType<typeof rows.pastRows>>) {
  const traffic = pasts.traffic.get(subscriptionId)?.map(portable) ?? [];
  return { type: "past" as const, subscriptionId, history: pasts.history.get(subscriptionId) ?? [], traffic };
}

async function* feedRecords({ store, userId }: Context) {
  const subscriptions = await rows.subscriptionRows(store, userId);
  const notices = groupBy(await noticeRows(store, userId), ({ subscriptionId }) => subscriptionId);
  while (subscriptions.length > 0) {
    const some = subscriptions.splice(0, FEEDS);
    const pasts = await rows.pastRows(store, userId, pluck(some, "id"));
    for (const { role, credentials, siteHeaders, settings, pollState, ...row } of some) {
      const open = notices.get(row.id) ?? [];
      const subscription = {
        type: "subscription",
        role,
        ...row,
        credentials: credentials && JSON.parse(credentials),
        siteHeaders: siteHeaders && JSON.parse(siteHeaders),
        settings: JSON.parse(settings),
        pollState: JSON.parse(pollState),
        notices: open.map((notice) => portable({ ...notice, details: JSON.parse(notice.details) })),
      };
      yield [subscription, pastOf(row.id, pasts)];
      yield* rows.entryPages(store, row.id);
    }
    // A merge moves entries to a subscription that may have been written already.
    if ((await subscriptionsById(store, pluck(some, "id"))).some(({ mergedInto }) => mergedInto))
      throw new GodwitError("conflict", "Two feeds were merged during the export. Run it again.");
  }
}

async function* records(context: Context): AsyncGenerator<ExportRecord[]> {
  const { store, userId } = context;
  yield* feedRecords(context) as AsyncGenerator<ExportRecord[]>;
  const ofNoFeed = pastOf(NO_FEED, await rows.pastRows(store, userId, [NO_FEED]));
  if (ofNoFeed.traffic.length > 0) yield [ofNoFeed];
  for (const { name, kind, url, onStar, secrets } of await destinationsOf(store, userId))
    yield [{ type: "destination", name, kind, url, onStar: onStar === 1, secrets: JSON.parse(secrets) }];
  yield (await queriesOf(store, userId)).map((query) => ({ type: "query", ...query }));
  for (const publication of await publicationsOf(store, userId)) {
    yield [{ type: "publication", ...publication }];
    for await (const posts of rows.postPages(store, publication.id))
      yield posts.map((post) => ({ type: "post", ...post }));
  }
}

async function* pieces(context: Context): AsyncGenerator<string> {
  let text = `${JSON.stringify({ format: FORMAT, version: VERSION, exportedAt: new Date(context.now()) })}\n`;
  let count = 0;
  for await (const page of records(context)) {
    count += page.length;
    for (const record of page) text += `${JSON.stringify(portable(record))}\n`;
    if (text.length < PIECE) continue;
    yield text;
    text = "";
  }
  yield `${text}${JSON.stringify({ type: "end", records: count })}\n`;
}

export async function exportAll(context: Context): Promise<AsyncIterable<Uint8Array>> {
  return Readable.from(pieces(context), { objectMode: false }).compose(createGzip({ level: 3, chunkSize: PIECE }));
}

export function exportTo(context: Context, path: string, options: FileOptions = {}): Promise<{ bytes: number }> {
  const fill = async (partial: string) => pipeline(await exportAll(context), createWriteStream(partial));
  return writePrivately(context, path, options, fill);
}
