// Writes the full export: all that a user has, as gzipped JSON Lines.

import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { GodwitError } from "../../errors.js";
import * as rows from "../../store/export-reads.js";
import { historyOf } from "../../store/history.js";
import { noticesOf } from "../../store/notices.js";
import { publicationsOf } from "../../store/publications.js";
import { queriesOf } from "../../store/queries.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { destinationRecords } from "../destinations/records.js";
import { type ExportRecord, FORMAT, VERSION } from "./export-format.js";
import { writePrivately } from "./private-file.js";
import type { FileOptions } from "./types.js";

/** Columns that mean nothing in another database. */
const LOCAL = new Set([
  "userId",
  "mergedInto",
  "private",
  "unread",
  "leaseUntil",
  "leaseHolder",
  "revision",
  "markAllId",
  "picture",
  "story",
  "duplicate",
]);
const portable = <Row extends object>(row: Row) =>
  Object.fromEntries(Object.entries(row).filter(([name]) => !LOCAL.has(name))) as Row;

async function* records({ store, userId }: Context): AsyncGenerator<ExportRecord[]> {
  const subscriptions = await rows.subscriptionRows(store, userId);
  const open = await noticesOf(store, userId);
  for (const { role, credentials, siteHeaders, settings, pollState, ...subscription } of subscriptions) {
    if (role === "merged") continue;
    const { id } = subscription;
    const notices = open.flatMap((notice) =>
      notice.subscriptionId === id ? portable({ ...notice, details: JSON.parse(notice.details) }) : [],
    );
    const parsed = {
      credentials: credentials && JSON.parse(credentials),
      siteHeaders: siteHeaders && JSON.parse(siteHeaders),
      settings: JSON.parse(settings),
      pollState: JSON.parse(pollState),
    };
    const past = {
      history: await historyOf(store, id),
      traffic: (await rows.trafficRows(store, userId, id)).map(portable),
    };
    yield [
      { type: "subscription", role, ...subscription, ...parsed, notices },
      { type: "past", subscriptionId: id, ...past },
    ] as ExportRecord[];
    for await (const { type, rows: page } of rows.entryPages(store, id)) {
      yield page.map((row) => ({ type, ...row }) as ExportRecord);
    }
    // A merge moves entries to a subscription that may have been written already.
    if ((await subscriptionsById(store, [id]))[0]?.mergedInto) {
      throw new GodwitError("conflict", "Two feeds were merged during the export. Run it again.");
    }
  }
  const traffic = (await rows.trafficRows(store, userId, NO_FEED)).map(portable);
  if (traffic.length > 0) yield [{ type: "past", subscriptionId: NO_FEED, history: [], traffic }];
  yield await destinationRecords(store, userId);
  yield (await queriesOf(store, userId)).map((query) => ({ type: "query", ...query }));
  for (const publication of await publicationsOf(store, userId)) {
    yield [{ type: "publication", ...publication }];
    for await (const posts of rows.postPages(store, publication.id))
      yield posts.map((post) => ({ type: "post", ...post }));
  }
}

async function* lines(context: Context): AsyncGenerator<string> {
  yield `${JSON.stringify({ format: FORMAT, version: VERSION, exportedAt: new Date(context.now()) })}\n`;
  let count = 0;
  for await (const page of records(context)) {
    count += page.length;
    if (page.length > 0) yield page.map((record) => `${JSON.stringify(portable(record))}\n`).join("");
  }
  yield `${JSON.stringify({ type: "end", records: count })}\n`;
}

export async function exportAll(context: Context): Promise<AsyncIterable<Uint8Array>> {
  return Readable.from(lines(context), { objectMode: false }).compose(createGzip({ level: 3 }));
}

export function exportTo(context: Context, path: string, options: FileOptions = {}): Promise<{ bytes: number }> {
  const fill = async (partial: string) => pipeline(await exportAll(context), createWriteStream(partial));
  return writePrivately(context, path, options, fill);
}
