// Callbacks for WebSub hubs and RSS clouds.
import { MOST_PUSH_BYTES } from "../reader/push/types.js";
import { limitBody } from "./failures.js";
import type { App, Services } from "./services.js";

/** A challenge is the caller's own text, so no browser may take it for anything else. */
const AS_TEXT = { "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store" };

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
