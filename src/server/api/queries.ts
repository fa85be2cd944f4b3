// Routes for saved searches and rules.
import { z } from "@hono/zod-openapi";
import * as model from "../../model/saved-query.js";
import type { Services } from "../services.js";
import { idInText, route } from "./route.js";

export const queryRoutes = ({ imageLinks }: Services) => [
  route("GET /queries", "Saved searches and rules", {
    answer: z.array(model.savedQuery),
    handle: ({ reader }) => reader.queries.list(),
  }),
  route("POST /queries", "Save a search or a rule", {
    body: model.newQuery,
    answer: model.checkedQuery,
    handle: ({ reader, body }) => reader.queries.add(body),
  }),
  route("GET /queries/preview", "What a query matches today. `limit` is 10 unless given", {
    query: z.strictObject({ query: model.queryText, limit: idInText.max(100).optional() }),
    answer: model.preview,
    handle: ({ reader, query: { query, limit } }) =>
      reader.queries.preview(query, { limit, rewriteThumbnail: imageLinks(reader.userId).rewriteThumbnail }),
  }),
  route("PATCH /queries/{id}", "Change a saved search or a rule", {
    body: model.queryChanges,
    answer: model.checkedQuery,
    handle: ({ reader, id, body }) => reader.queries.edit(id, body),
  }),
  route("DELETE /queries/{id}", "Delete a saved search or a rule", {
    handle: ({ reader, id }) => reader.queries.remove(id),
  }),
  route("POST /queries/{id}/apply", "Run a rule on the entries that are there already. It sends none", {
    answer: model.applied,
    handle: ({ reader, id }) => reader.queries.apply(id),
  }),
];
