import { z } from "@hono/zod-openapi";
import { parseOpml } from "../../formats/opml.js";
import { sendText } from "../compression.js";
import { limitBody } from "../failures.js";
import type { Services } from "../services.js";
import { type Api, route } from "./route.js";
import { id } from "./schemas.js";

const added = z.object({
  added: z.array(id),
  existing: z.array(id),
  skipped: z.array(z.object({ title: z.string().optional(), reason: z.string() })),
});

/** Subscriptions, in and out. */
export function transferRoutes(api: Api, { activity }: Services): void {
  route(
    api,
    "POST /import",
    {
      summary: "Import OPML. Events report the first refresh",
      upload: true,
      middleware: [limitBody(20)],
      answer: added,
    },
    async ({ c, reader }) => {
      const { outlines, skipped } = parseOpml(new Uint8Array(await c.req.arrayBuffer()));
      const result = await reader.addSubscriptions(outlines);
      if (result.added.length) void activity.refresh(reader, { feeds: result.added });
      return { ...result, skipped: [...skipped, ...result.skipped] };
    },
  );

  route(api, "GET /export", { summary: "Subscriptions as OPML", answerType: "text/x-opml" }, async ({ c, reader }) => {
    const opml = await reader.exportOpml();
    c.header("Content-Disposition", 'attachment; filename="godwit.opml"');
    return sendText(c, opml, "text/x-opml; charset=utf-8");
  });
}
