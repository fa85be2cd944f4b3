// Destinations, and the deliveries of entries to them.

import { z } from "@hono/zod-openapi";
import * as model from "../../model/destination.js";
import { id } from "../../model/fields.js";
import { counted, idInText, route } from "./route.js";

const { destination, delivery } = model;

export const destinationRoutes = [
  route("GET /destinations", { summary: "Where entries are sent", answer: z.array(destination) }, ({ reader }) =>
    reader.destinations.list(),
  ),
  route(
    "POST /destinations",
    {
      summary: "Add a destination. A webhook's signing `secret` is given only here",
      body: model.newDestination,
      answer: model.addedDestination,
    },
    ({ reader, body }) => reader.destinations.add(body),
  ),
  route(
    "PATCH /destinations/{id}",
    { summary: "Change a destination", body: model.destinationChanges, answer: destination },
    ({ reader, id, body }) => reader.destinations.edit(id, body),
  ),
  route("DELETE /destinations/{id}", { summary: "Remove a destination, with its deliveries" }, ({ reader, id }) =>
    reader.destinations.remove(id),
  ),
  route("POST /destinations/{id}/test", { summary: "Send a made-up entry, once", answer: delivery }, ({ reader, id }) =>
    reader.destinations.test(id),
  ),
  route(
    "POST /destinations/{id}/send",
    {
      summary: "Send an entry. The answer comes after the first attempt",
      body: z.strictObject({ entryId: id }),
      answer: delivery,
    },
    ({ reader, id, body }) => reader.destinations.send(body.entryId, id),
  ),
  route(
    "POST /destinations/{id}/retry",
    { summary: "Make pending and failed deliveries due at once", answer: counted },
    async ({ reader, id }) => ({ count: await reader.destinations.retry(id) }),
  ),
  route(
    "GET /deliveries",
    {
      summary: "Recent deliveries, newest first. `limit` is 50 unless given",
      query: z
        .strictObject({ destination: idInText, status: model.deliveryStatus, limit: idInText.max(1000) })
        .partial(),
      answer: z.array(delivery),
    },
    ({ reader, query }) => reader.destinations.deliveries(query),
  ),
];
