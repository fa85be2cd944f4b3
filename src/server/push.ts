import { z } from "@hono/zod-openapi";
import { MOST_PUSH_BYTES, type PushStatus } from "../reader/push/types.js";
import { type Api, route } from "./api/route.js";
import { id } from "./api/schemas.js";
import { limitBody } from "./failures.js";
import type { App, Services } from "./services.js";

/** A challenge is the caller's own text, so no browser may take it for anything else. */
const AS_TEXT = { "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store" };

/** Callbacks for WebSub hubs and RSS clouds. */
export function pushRoutes(app: App, { reader }: Services): void {
  app.get("/push/:token", async (c) => {
    const answer = await reader.push.verify(c.req.param("token"), c.req.query());
    return answer === undefined ? c.notFound() : c.text(answer, 200, AS_TEXT);
  });

  app.post("/push/:token", limitBody(MOST_PUSH_BYTES / 1_000_000), async (c) => {
    const outcome = await reader.push.receive(c.req.param("token"), {
      body: new Uint8Array(await c.req.arrayBuffer()),
      contentType: c.req.header("content-type"),
      signature: c.req.header("x-hub-signature"),
    });
    // A forger learns nothing from the answer, and a 410 tells a hub to end its subscription.
    return c.body(null, outcome === "unknown" ? 410 : outcome === "too-large" ? 413 : 200);
  });
}

const status = z.object({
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

export function pushStatusRoute(api: Api): void {
  route(api, "GET /push", { summary: "The feeds that a hub or a cloud pushes", answer: status }, ({ reader }) =>
    reader.push.status(),
  );
}
