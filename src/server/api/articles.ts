import { z } from "@hono/zod-openapi";
import { fullEntry } from "../../model/entry.js";
import { id } from "../../model/fields.js";
import type { PushStatus } from "../../reader/push/types.js";
import { within } from "../../reader/time-limit.js";
import type { Services } from "../services.js";
import { route } from "./route.js";

const backfill = z.object({
  pages: z.int(),
  added: z.int(),
  outcome: z.enum(["complete", "last-page", "no-history", "limit", "loop", "failed", "stopped"]),
  message: z.string(),
});

const pushStatus = z.object({
  enabled: z.boolean(),
  subscriptions: z.array(
    z.object({
      feedId: id,
      feedTitle: z.string(),
      kind: z.enum(["websub", "cloud"]),
      hub: z.string(),
      topic: z.string(),
      state: z.enum(["pending", "active", "failed"]),
      until: z.date().nullable(),
      lastPushAt: z.date().nullable(),
      error: z.string().nullable(),
    }),
  ),
}) satisfies z.ZodType<PushStatus>;

/** Whole articles, backfill, and the state of push. */
export function articleRoutes({ imageLinks, stopping }: Services) {
  return [
    route(
      "POST /entries/{id}/article",
      { summary: "Fetch an entry's whole article from its page", answer: fullEntry },
      ({ reader, id }) => reader.articles.fetch(id, imageLinks(reader.userId)),
    ),
    route(
      "POST /feeds/{id}/backfill",
      {
        summary: "Fetch a feed's older entries, as read",
        body: z.strictObject({ pages: z.int().min(1).max(1000).optional() }),
        answer: backfill,
      },
      ({ c, reader, id, body }) =>
        within(Infinity, [stopping, c.req.raw.signal], (signal) => reader.articles.backfill(id, { ...body, signal })),
    ),
    route("GET /push", { summary: "The feeds that a hub or a cloud pushes", answer: pushStatus }, ({ reader }) =>
      reader.push.status(),
    ),
  ];
}
