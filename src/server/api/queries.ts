import { z } from "@hono/zod-openapi";
import { entrySummary } from "../../model/entry.js";
import { id, text } from "../../model/fields.js";
import type { Services } from "../services.js";
import { route } from "./route.js";
import { idInText } from "./schemas.js";

const actions = {
  action: z.enum(["read", "starred"]).nullable().describe("The mark that arriving entries get"),
  tag: text.nullable().describe("The tag that they get"),
  send: text.nullable().describe("The name of the destination that new entries are sent to"),
};
const query = text.describe("In the search language");
const saved = z
  .object({ id, name: z.string(), query: z.string(), ...actions })
  .meta({ id: "SavedQuery", description: "With `action`, `tag` or `send` it is a rule" });
const warnings = z.array(z.string()).describe("On terms that look like operators and are none");
const checked = z.object({ ...saved.shape, warnings });
const changes = z.strictObject({ name: text, query, ...actions }).partial();

/** Saved searches and rules. */
export function queryRoutes({ imageLinks }: Services) {
  return [
    route("GET /queries", { summary: "Saved searches and rules", answer: z.array(saved) }, ({ reader }) =>
      reader.queries.list(),
    ),
    route(
      "POST /queries",
      { summary: "Save a search or a rule", body: changes.extend({ query }), answer: checked },
      ({ reader, body }) => reader.queries.add(body),
    ),
    route(
      "GET /queries/preview",
      {
        summary: "What a query matches today. `limit` is 10 unless given",
        query: z.strictObject({ query, limit: idInText.max(100).optional() }),
        answer: z.object({ count: z.int(), unread: z.int(), items: z.array(entrySummary), warnings }),
      },
      ({ reader, query: { query, limit } }) =>
        reader.queries.preview(query, { limit, rewriteThumbnail: imageLinks(reader.userId).rewriteThumbnail }),
    ),
    route(
      "PATCH /queries/{id}",
      { summary: "Change a saved search or a rule", body: changes, answer: checked },
      ({ reader, id, body }) => reader.queries.edit(id, body),
    ),
    route("DELETE /queries/{id}", { summary: "Delete a saved search or a rule" }, ({ reader, id }) =>
      reader.queries.remove(id),
    ),
    route(
      "POST /queries/{id}/apply",
      {
        summary: "Run a rule on the entries that are there already. It sends none",
        answer: z.object({ count: z.int(), undo: z.int().nullable() }),
      },
      ({ reader, id }) => reader.queries.apply(id),
    ),
  ];
}
