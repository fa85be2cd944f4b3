// REST routes that import other readers' data and export the user's.
import { Readable } from "node:stream";
import { z } from "@hono/zod-openapi";
import { GodwitError } from "../../errors.js";
import { imported } from "../../model/import.js";
import { LIMITS } from "../../reader/transfer/limits.js";
import { sendText } from "../compression.js";
import { limitBody } from "../failures.js";
import type { Services } from "../services.js";
import { sessionOnly } from "./authentication.js";
import { route } from "./route.js";

export const transferRoutes = ({ activity }: Services) => [
  route(
    "POST /import",
    "Import OPML, a list of addresses, or a reader's export with its marks. Events report the first refresh",
    {
      upload: true,
      answer: imported,
      async handle({ c, reader }) {
        // The reader counts what really comes. `limitBody` would hold a body of unstated length in memory.
        if (Number(c.req.header("content-length")) > LIMITS.stream) {
          throw new GodwitError("body-too-large", `The file is larger than the limit of ${LIMITS.stream / 1e6} MB.`);
        }
        return activity.runImport(reader, () => reader.transfer.importFile(c.req.raw.body ?? new Uint8Array()));
      },
    },
  ),

  route("POST /import/miniflux", "Import from a running Miniflux. The API key is not stored", {
    middleware: [limitBody(0.01)],
    body: z.object({ url: z.string(), key: z.string() }),
    answer: imported,
    handle: ({ reader, body }) => activity.runImport(reader, () => reader.transfer.importMiniflux(body)),
  }),

  route("GET /export", "Subscriptions as OPML", {
    answerType: "text/x-opml",
    async handle({ c, reader }) {
      const opml = await reader.exportOpml();
      c.header("Content-Disposition", 'attachment; filename="godwit.opml"');
      return sendText(c, opml, "text/x-opml; charset=utf-8");
    },
  }),

  route("GET /export/full", "All of your data, feeds' passwords included", {
    answerType: "application/gzip",
    // A phone's app password should not open the passwords of paid feeds.
    middleware: [sessionOnly],
    async handle({ c, reader }) {
      const file = Readable.from(await reader.transfer.exportAll(), { objectMode: false });
      return c.body(Readable.toWeb(file) as ReadableStream, 200, {
        "Content-Type": "application/gzip",
        "Content-Disposition": `attachment; filename="godwit-${reader.now().toISOString().slice(0, 10)}.jsonl.gz"`,
      });
    },
  }),
];
