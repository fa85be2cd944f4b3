// The user's own tags.

import { z } from "@hono/zod-openapi";
import { count, id, text } from "../../model/fields.js";
import { createMarkClock } from "./mark-clock.js";
import { counted, route } from "./route.js";

const MOST_IDS = 5000;

const tag = z.object({ name: z.string(), count, unread: count }).meta({ id: "Tag" });
const change = z.strictObject({
  ids: z.array(id).max(MOST_IDS),
  add: z.array(text).optional(),
  remove: z.array(text).optional(),
  at: z.number().optional(),
  sentAt: z.number().optional().describe("Milliseconds by the clock that gave `at`"),
});

// Names are in bodies, since a path would change those such as "..".
export function tagRoutes() {
  const markClock = createMarkClock();
  return [
    route("GET /tags", "The tags that entries have", {
      answer: z.array(tag),
      handle: ({ reader }) => reader.tags.list(),
    }),
    route(
      "POST /entries/tags",
      "Put tags on entries, and take them off. A change with a time does not undo a newer one",
      {
        body: change,
        answer: z.object({ tagged: count, unknown: z.array(id) }),
        handle: ({ c, reader, body }) =>
          reader.tags.change(body.ids, {
            ...body,
            at: markClock(c.var.identity.tokenId, reader.now().getTime(), body),
          }),
      },
    ),
    route("POST /tags/rename", "Rename a tag, also in rules", {
      body: z.strictObject({ tag: text, name: text }),
      answer: counted,
      handle: async ({ reader, body }) => ({ count: await reader.tags.rename(body.tag, body.name) }),
    }),
    route("POST /tags/remove", "Take a tag off all entries", {
      body: z.strictObject({ tag: text }),
      answer: counted,
      handle: async ({ reader, body }) => ({ count: await reader.tags.remove(body.tag) }),
    }),
  ];
}
