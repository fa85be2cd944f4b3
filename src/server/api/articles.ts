// Routes for whole articles, saved pages, backfill and the state of push.
import { z } from "@hono/zod-openapi";
import { fullEntry } from "../../model/entry.js";
import { text } from "../../model/fields.js";
import { pushStatus } from "../../model/push.js";
import { backfill } from "../../model/refresh.js";
import { within } from "../../reader/time-limit.js";
import type { Services } from "../services.js";
import { route } from "./route.js";

export const articleRoutes = ({ imageLinks, stopping }: Services) => [
  route("POST /entries/{id}/article", "Fetch an entry's whole article from its page", {
    answer: fullEntry,
    handle: ({ reader, id }) => reader.articles.fetch(id, imageLinks(reader.userId)),
  }),
  route("POST /entries/save", "Keep any page's article as a starred entry. `title` is for a page that gives none", {
    body: z.strictObject({ url: text, title: text.optional() }),
    answer: fullEntry,
    handle: ({ reader, body: { url, title } }) => reader.save(url, { title, ...imageLinks(reader.userId) }),
  }),
  route("POST /feeds/{id}/backfill", "Fetch a feed's older entries, as read", {
    body: z.strictObject({ pages: z.int().min(1).max(1000).optional() }),
    answer: backfill,
    handle: ({ c, reader, id, body }) =>
      within(Infinity, [stopping, c.req.raw.signal], (signal) => reader.articles.backfill(id, { ...body, signal })),
  }),
  route("GET /push", "The feeds that a hub or a cloud pushes", {
    answer: pushStatus,
    handle: ({ reader }) => reader.push.status(),
  }),
];
