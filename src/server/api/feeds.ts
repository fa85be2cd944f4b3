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
  route("GET /feeds", { summary: "Subscriptions, with unread counts", answer: z.array(answer) }, ({ reader }) =>
    reader.feeds(),
  ),
  route(
    "POST /feeds",
    {
      summary: "Subscribe to a feed, or to the first that a page names",
      body: model.subscribeOptions.extend({ url: text }),
      answer,
    },
    ({ reader, body: { url, ...options } }) => reader.subscribe(url, options),
  ),
  route(
    "POST /feeds/discover",
    {
      summary: "The feeds at an address or, with `page`, its lists of posts",
      body: model.discoverOptions.extend({ url: text }),
      answer: z.array(model.foundFeed),
    },
    ({ reader, body: { url, ...access } }) => reader.discover(url, access),
  ),
  route(
    "POST /feeds/bulk",
    {
      summary: "Do one thing to many feeds. A failure does not stop the rest",
      body: z.strictObject({
        ids,
        action: z.enum(["pause", "resume", "remove", "edit"]),
        changes: sharedChanges.optional(),
      }),
      answer: z.object({ done: ids, failed: z.array(failure.extend({ id })) }),
    },
    async ({ reader, body: { ids, action, changes = {} } }) => {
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
  ),
  route(
    "POST /feeds/resume",
    {
      summary: "Resume these feeds or, without `ids`, all that are gone, missing or finished",
      body: z.strictObject({ ids: ids.optional() }),
      answer: z.array(answer),
    },
    ({ reader, body }) => reader.resumeAll(body.ids),
  ),

  route("GET /feeds/{id}", { summary: "One subscription", answer }, ({ reader, id }) => reader.feed(id)),
  route(
    "PATCH /feeds/{id}",
    { summary: "Edit a subscription", body: model.subscriptionChanges, answer },
    ({ reader, id, body }) => reader.edit(id, body),
  ),
  route("DELETE /feeds/{id}", { summary: "Unsubscribe. Starred and tagged entries stay" }, ({ reader, id }) =>
    reader.remove(id),
  ),
  route("POST /feeds/{id}/pause", { summary: "Stop polling", answer }, ({ reader, id }) => reader.pause(id)),
  route("POST /feeds/{id}/resume", { summary: "Poll a stopped feed again", answer }, ({ reader, id }) =>
    reader.resume(id),
  ),
  route("POST /feeds/{id}/undo-move", { summary: "Go back to the last address", answer }, ({ reader, id }) =>
    reader.undoMove(id),
  ),
  route(
    "GET /feeds/{id}/history",
    { summary: "Moves and endings, oldest first", answer: z.array(model.historyLine) },
    ({ reader, id }) => reader.history(id),
  ),
  route("GET /feeds/{id}/icon", { summary: "The icon, or 204", answerType: "image/*" }, async ({ c, reader, id }) =>
    sendPicture(c, await reader.images.icon(id, ICON_WAIT)),
  ),

  route(
    "POST /folders/rename",
    {
      summary: "Rename a folder or, with null, dissolve it",
      body: z.strictObject({ folder: text, name: text.nullable() }),
    },
    ({ reader, body }) => reader.renameFolder(body.folder, body.name),
  ),
  route(
    "POST /refresh",
    {
      summary: "Poll what is due, some feeds or all. Without `wait`, answers 202 and reports by events",
      body: z.strictObject({ feeds: ids.min(1), all: z.boolean(), wait: z.boolean() }).partial(),
      answer: refreshResult,
    },
    async ({ c, reader, body }) => {
      // An unknown feed is this request's failure, and not an event.
      const known = new Set(body.feeds && (await reader.feeds()).map((feed) => feed.id));
      for (const id of new Set(body.feeds)) if (!known.has(id)) await reader.feed(id);
      const refresh = activity.refresh(reader, body);
      return body.wait ? refresh : c.body(null, 202);
    },
  ),
  route(
    "GET /stats",
    {
      summary: "Requests and bytes, spent and saved",
      query: z.strictObject({ feed: idInText, days: idInText.max(3660) }).partial(),
      answer: stats,
    },
    ({ reader, query }) => reader.stats(query),
  ),
  route(
    "POST /prune",
    {
      summary: "Delete old entries that are read, and neither starred nor tagged",
      body: z.strictObject({ olderThanDays: z.number().min(0).max(36_600), feed: id.optional() }),
      answer: z.object({ pruned: z.int() }),
    },
    async ({ reader, body }) => ({
      pruned: await reader.prune({ olderThan: Math.round(body.olderThanDays * DAY), feed: body.feed }),
    }),
  ),

  route("GET /notices", { summary: "What needs your attention", answer: z.array(notice) }, ({ reader }) =>
    reader.notices(),
  ),
  route(
    "POST /notices/{id}/answer",
    {
      summary: "Answer a different-feed notice, or take a notice's offer of a page or a feed",
      body: z.strictObject({ answer: noticeAnswer }),
      answer,
    },
    ({ reader, id, body }) => reader.answer(id, body.answer),
  ),
  route("DELETE /notices/{id}", { summary: "Dismiss a notice" }, ({ reader, id }) => reader.dismiss(id)),
];
