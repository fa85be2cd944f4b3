// Destinations, and the deliveries of entries to them.

import { z } from "@hono/zod-openapi";
import * as model from "../../model/destination.js";
import { id } from "../../model/fields.js";
import { counted, idInText, route } from "./route.js";

const { destination, delivery } = model;

export const destinationRoutes = [
  route("GET /destinations", "Where entries are sent", {
    answer: z.array(destination),
    handle: ({ reader }) => reader.destinations.list(),
  }),
  route("POST /destinations", "Add a destination. A webhook's signing `secret` is given only here", {
    body: model.newDestination,
    answer: model.addedDestination,
    handle: ({ reader, body }) => reader.destinations.add(body),
  }),
  route("PATCH /destinations/{id}", "Change a destination", {
    body: model.destinationChanges,
    answer: destination,
    handle: ({ reader, id, body }) => reader.destinations.edit(id, body),
  }),
  route("DELETE /destinations/{id}", "Remove a destination, with its deliveries", {
    handle: ({ reader, id }) => reader.destinations.remove(id),
  }),
  route("POST /destinations/{id}/test", "Send a made-up entry, once", {
    answer: delivery,
    handle: ({ reader, id }) => reader.destinations.test(id),
  }),
  route("POST /destinations/{id}/send", "Send an entry. The answer comes after the first attempt", {
    body: z.strictObject({ entryId: id }),
    answer: delivery,
    handle: ({ reader, id, body }) => reader.destinations.send(body.entryId, id),
  }),
  route("POST /destinations/{id}/retry", "Make pending and failed deliveries due at once", {
    answer: counted,
    handle: async ({ reader, id }) => ({ count: await reader.destinations.retry(id) }),
  }),
  route("GET /deliveries", "Recent deliveries, newest first. `limit` is 50 unless given", {
    query: z.strictObject({ destination: idInText, status: model.deliveryStatus, limit: idInText.max(1000) }).partial(),
    answer: z.array(delivery),
    handle: ({ reader, query }) => reader.destinations.deliveries(query),
  }),
];
