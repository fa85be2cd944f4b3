// Routes for subscriptions, folders, refreshes and notices.

import { z } from "@hono/zod-openapi";
import { DAY } from "../../duration.js";
import { pluck } from "../../groups.js";
import { id, text } from "../../model/fields.js";
import { notice, noticeAnswer } from "../../model/notice.js";
import { refreshResult, stats } from "../../model/refresh.js";
import * as model from "../../model/subscription.js";
import type { Reader } from "../../reader/reader.js";
import { type Failure, failure, failureOf } from "../failures.js";
import { ICON_WAIT, sendPicture } from "../images.js";
import type { Services } from "../services.js";
import { idInText, route } from "./route.js";

const answer = model.subscription;
const ids = z.array(id).max(20_000);
const sharedChanges = model.subscriptionChanges.omit({ title: true, url: true, login: true, headers: true });

async function moveAll(reader: Reader, ids: number[], folder: string | null | undefined) {
  if (folder === undefined || ids.length === 0) return;
  await reader.moveToFolder(pluck(await reader.feeds({ ids }), "id"), folder);
}

export const feedRoutes = ({ activity, log }: Services) => [
  route("GET /feeds", "Subscriptions, with unread counts", {
    answer: z.array(answer),
    handle: ({ reader }) => reader.feeds(),
  }),
  route("POST /feeds", "Subscribe to a feed, or to the first that a page names", {
    body: model.subscribeOptions.extend({ url: text }),
    answer,
    handle: ({ reader, body: { url, ...options } }) => reader.subscribe(url, options),
  }),
  route("POST /feeds/discover", "The feeds at an address or, with `page`, its lists of posts", {
    body: model.discoverOptions.extend({ url: text }),
    answer: z.array(model.foundFeed),
    handle: ({ reader, body: { url, ...access } }) => reader.discover(url, access),
  }),
  route("POST /feeds/bulk", "Do one thing to many feeds. A failure does not stop the rest", {
    body: z.strictObject({
      ids,
      action: z.enum(["pause", "resume", "remove", "edit"]),
      changes: sharedChanges.optional(),
    }),
    answer: z.object({ done: ids, failed: z.array(failure.extend({ id })) }),
    async handle({ reader, body: { ids, action, changes = {} } }) {
      const done: number[] = [];
      const failed: (Failure & { id: number })[] = [];
      // All are moved at once first, so that rules see where a folder's feeds went. Should that fail, each does.
      const moved = action === "edit" ? moveAll(reader, ids, changes.folder) : undefined;
      for (const id of new Set(ids)) {
        try {
          await moved;
          await (action === "edit" ? reader.edit(id, changes) : reader[action](id));
          done.push(id);
        } catch (error) {
          failed.push({ id, ...failureOf(error, log).body });
        }
        // SQLite answers without leaving the event loop, so other requests would wait for the whole batch.
        await new Promise(setImmediate);
      }
      return { done, failed };
    },
  }),
  route("POST /feeds/resume", "Resume these feeds or, without `ids`, all that are gone, missing or finished", {
    body: z.strictObject({ ids: ids.optional() }),
    answer: z.array(answer),
    handle: ({ reader, body }) => reader.resumeAll(body.ids),
  }),

  route("GET /feeds/{id}", "One subscription", { answer, handle: ({ reader, id }) => reader.feed(id) }),
  route("PATCH /feeds/{id}", "Edit a subscription", {
    body: model.subscriptionChanges,
    answer,
    handle: ({ reader, id, body }) => reader.edit(id, body),
  }),
  route("DELETE /feeds/{id}", "Unsubscribe. Starred and tagged entries stay", {
    handle: ({ reader, id }) => reader.remove(id),
  }),
  route("POST /feeds/{id}/pause", "Stop polling", { answer, handle: ({ reader, id }) => reader.pause(id) }),
  route("POST /feeds/{id}/resume", "Poll a stopped feed again", {
    answer,
    handle: ({ reader, id }) => reader.resume(id),
  }),
  route("POST /feeds/{id}/undo-move", "Go back to the last address", {
    answer,
    handle: ({ reader, id }) => reader.undoMove(id),
  }),
  route("GET /feeds/{id}/history", "Moves and endings, oldest first", {
    answer: z.array(model.historyLine),
    handle: ({ reader, id }) => reader.history(id),
  }),
  route("GET /feeds/{id}/icon", "The icon, or 204", {
    answerType: "image/*",
    handle: async ({ c, reader, id }) => sendPicture(c, await reader.images.icon(id, ICON_WAIT)),
  }),

  route("POST /folders/rename", "Rename a folder or, with null, dissolve it", {
    body: z.strictObject({ folder: text, name: text.nullable() }),
    handle: ({ reader, body }) => reader.renameFolder(body.folder, body.name),
  }),
  route("POST /refresh", "Poll what is due, some feeds or all. Without `wait`, answers 202 and reports by events", {
    body: z.strictObject({ feeds: ids.min(1), all: z.boolean(), wait: z.boolean() }).partial(),
    answer: refreshResult,
    async handle({ c, reader, body }) {
      // An unknown feed is this request's failure, and not an event.
      const known = new Set(body.feeds && (await reader.feeds()).map((feed) => feed.id));
      for (const id of new Set(body.feeds)) if (!known.has(id)) await reader.feed(id);
      const refresh = activity.refresh(reader, body);
      return body.wait ? refresh : c.body(null, 202);
    },
  }),
  route("GET /stats", "Requests and bytes, spent and saved", {
    query: z.strictObject({ feed: idInText, days: idInText.max(3660) }).partial(),
    answer: stats,
    handle: ({ reader, query }) => reader.stats(query),
  }),
  route("POST /prune", "Delete old entries that are read, and neither starred nor tagged", {
    body: z.strictObject({ olderThanDays: z.number().min(0).max(36_600), feed: id.optional() }),
    answer: z.object({ pruned: z.int() }),
    handle: async ({ reader, body }) => ({
      pruned: await reader.prune({ olderThan: Math.round(body.olderThanDays * DAY), feed: body.feed }),
    }),
  }),

  route("GET /notices", "What needs your attention", {
    answer: z.array(notice),
    handle: ({ reader }) => reader.notices(),
  }),
  route("POST /notices/{id}/answer", "Answer a different-feed notice, or take a notice's offer of a page or a feed", {
    body: z.strictObject({ answer: noticeAnswer }),
    answer,
    handle: ({ reader, id, body }) => reader.answer(id, body.answer),
  }),
  route("DELETE /notices/{id}", "Dismiss a notice", { handle: ({ reader, id }) => reader.dismiss(id) }),
];
