import { z } from "@hono/zod-openapi";
import { pushStatusRoute } from "../push.js";
import type { Services } from "../services.js";
import { type Api, route } from "./route.js";
import { fullEntry } from "./schemas.js";

const backfill = z.object({
  pages: z.int(),
  added: z.int(),
  outcome: z.enum(["complete", "last-page", "no-history", "limit", "loop", "failed", "stopped"]),
  message: z.string(),
});

/** Whole articles, backfill, and the state of push. */
export function articleRoutes(api: Api, { imageLinks, stopping }: Services): void {
  route(
    api,
    "POST /entries/{id}/article",
    { summary: "Fetch an entry's whole article from its page", answer: fullEntry },
    ({ reader, id }) => reader.articles.fetch(id, imageLinks(reader.userId)),
  );
  route(
    api,
    "POST /feeds/{id}/backfill",
    {
      summary: "Fetch a feed's older entries, as read",
      body: z.strictObject({ pages: z.int().min(1).max(1000).optional() }),
      answer: backfill,
    },
    ({ c, reader, id, body }) =>
      reader.articles.backfill(id, { ...body, signal: AbortSignal.any([stopping, c.req.raw.signal]) }),
  );
  pushStatusRoute(api);
}
