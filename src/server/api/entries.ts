// Routes that list, read and mark entries.

import { z } from "@hono/zod-openapi";
import { entrySummary, entryVersion, fullEntry } from "../../model/entry.js";
import { id, maybeText, text } from "../../model/fields.js";
import type * as T from "../../reader/types.js";
import type { Services } from "../services.js";
import { createMarkClock } from "./mark-clock.js";
import { counted, idInText, route } from "./route.js";

const MOST_MARKS = 5000;

/** Strict, since a misspelt condition would otherwise widen "mark all read" to everything. */
const filterOf = (number: z.ZodType<number>, flag: z.ZodType<boolean>) =>
  z
    .strictObject({
      feed: number,
      folder: text.describe("With its subfolders. Empty for the feeds in no folder"),
      unread: flag.describe("By itself it leaves out quiet feeds"),
      withQuiet: flag.describe("Leaves quiet feeds in"),
      starred: flag,
      kept: flag.describe("Only entries that are starred or tagged"),
      tag: text,
      query: text.describe("In the search language"),
      afterId: number,
      upToId: number.describe("A page's `latestId` here spares what has arrived since"),
    })
    .partial();

const bodyFilter = filterOf(z.int().min(0), z.boolean());
const queryFilter = filterOf(z.coerce.number().int().min(0), z.stringbool().meta({ type: "boolean" }));

const markAll = bodyFilter.extend({
  undo: z.int().min(1).optional().describe("A random number, to undo it by should the answer be lost"),
});

const paged = (most: number) =>
  queryFilter.extend({
    limit: idInText.max(most).optional(),
    cursor: text.optional(),
    order: z.enum(["newest", "oldest", "latest-arrival", "earliest-arrival"]).optional(),
  });

const sentAt = z.number().optional().describe("Milliseconds by the clock that gave each `at`");

const marks = z.strictObject({
  marks: z
    .array(
      z.strictObject({
        mark: z.enum(["read", "unread", "starred", "unstarred"]),
        ids: z.array(id),
        at: z.number().optional(),
      }),
    )
    .refine(
      (all) => all.reduce((sum, { ids }) => sum + (ids.length || 1), 0) <= MOST_MARKS,
      `at most ${MOST_MARKS} ids in one request`,
    ),
  sentAt,
});

const idList = z
  .string()
  .transform((list) => list.split(",").filter(Boolean).map(Number))
  .pipe(z.array(id).max(250))
  .meta({ type: "string", description: "At most 250, joined by commas" });

const page = <Item>(item: z.ZodType<Item>): z.ZodType<T.Page<Item>> =>
  z.object({ items: z.array(item), cursor: maybeText, latestId: z.int() });

/** A query string has no null. */
function forReader<Filter extends { folder?: string }>(filter: Filter): Omit<Filter, "folder"> & T.EntryFilter {
  return { ...filter, folder: filter.folder === "" ? null : filter.folder };
}

/** An empty search box lists everything. It marks nothing, though. */
const listed = <Filter extends { folder?: string; query?: string }>(filter: Filter) => ({
  ...forReader(filter),
  query: filter.query?.trim() ? filter.query : undefined,
});

export function entryRoutes({ imageLinks }: Services) {
  const markClock = createMarkClock();
  const thumbnails = (userId: number) => ({ rewriteThumbnail: imageLinks(userId).rewriteThumbnail });

  return [
    route("GET /entries", "A page of entries or, with `query`, of search results", {
      query: paged(1000),
      answer: page(entrySummary),
      handle: ({ reader, query }) => reader.entries({ ...listed(query), ...thumbnails(reader.userId) }),
    }),
    route("GET /entries/ids", "A page of ids", {
      query: paged(100_000),
      answer: page(id),
      handle: ({ reader, query }) => reader.entryIds(listed(query)),
    }),
    route("GET /entries/count", "Count entries", {
      query: queryFilter,
      answer: counted,
      handle: async ({ reader, query }) => ({ count: await reader.countEntries(listed(query)) }),
    }),
    route(
      "GET /entries/changes",
      "Entries that have changed since a cursor, other than by being read. Without one, today's cursor",
      {
        query: z.strictObject({ after: z.coerce.number().int().min(0), limit: idInText.max(1000) }).partial(),
        answer: z.object({ items: z.array(entrySummary), cursor: z.int(), more: z.boolean() }),
        handle: ({ reader, query }) => reader.changedEntries({ ...query, ...thumbnails(reader.userId) }),
      },
    ),
    route("GET /entries/full", "Whole entries. Unknown ids are left out", {
      query: z.object({ ids: idList }),
      answer: z.array(fullEntry),
      handle: ({ reader, query }) => reader.fullEntries(query.ids, imageLinks(reader.userId)),
    }),
    route("GET /entries/{id}", "One whole entry", {
      answer: fullEntry,
      handle: ({ reader, id }) => reader.entry(id, imageLinks(reader.userId)),
    }),
    route("GET /entries/{id}/versions", "An entry's versions, oldest first, the latest included", {
      answer: z.array(entryVersion),
      handle: ({ reader, id }) => reader.versions(id, imageLinks(reader.userId)),
    }),
    route(
      "PUT /entries/{id}/position",
      "Remember how far it has been played. A place with a time does not replace a newer one",
      {
        body: z.strictObject({ seconds: z.number().min(0).max(1e8), at: z.number().optional(), sentAt }),
        handle: ({ c, reader, id, body }) =>
          reader.setPosition(id, body.seconds, { at: markClock(c.var.identity.tokenId, reader.now().getTime(), body) }),
      },
    ),

    route("POST /entries/marks", "Mark entries. A mark with a time does not undo a newer one", {
      body: marks,
      answer: z.object({ marked: z.int(), unknown: z.array(id) }),
      async handle({ c, reader, body }) {
        let marked = 0;
        const unknown = new Set<number>();
        const now = reader.now().getTime();
        const times = body.marks.map(({ at }) => markClock(c.var.identity.tokenId, now, { at, sentAt: body.sentAt }));
        for (const [index, { mark, ids }] of body.marks.entries()) {
          const result = await reader.mark(mark, ids, { at: times[index] });
          marked += result.marked;
          for (const id of result.unknown) unknown.add(id);
          if (body.marks.length > 1) await new Promise(setImmediate);
        }
        return { marked, unknown: [...unknown] };
      },
    }),
    route("POST /entries/mark-all-read", "Mark all that a filter picks as read", {
      body: markAll,
      answer: counted.extend({ undo: z.int() }),
      handle: ({ reader, body: { undo, ...filter } }) => reader.markAllRead(forReader(filter), { undo }),
    }),
    route("POST /entries/undo-mark-all-read", "Undo that", {
      body: z.strictObject({ undo: z.int() }),
      answer: counted,
      handle: async ({ reader, body }) => ({ count: await reader.undoMarkAllRead(body.undo) }),
    }),
  ];
}
