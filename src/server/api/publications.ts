import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import * as P from "../../model/publication.js";
import type { Services } from "../services.js";
import { route } from "./route.js";
import { idInText } from "./schemas.js";

const pictures = z.literal("proxied").describe("Gives shared entries' pictures by way of this server");
const target = P.moveOptions.extend({ url: z.string() });
const nameIn = (c: Context) => c.req.param("name") ?? "";

/** The signed-in user's published feeds. */
export function publicationRoutes({ imageLinks }: Services) {
  const answer = P.publication;
  return [
    route("GET /publications", { summary: "Published feeds", answer: z.array(answer) }, ({ reader }) =>
      reader.publications.list(),
    ),
    route(
      "POST /publications",
      {
        summary: "Start a published feed",
        body: P.newPublication,
        answer,
      },
      ({ reader, body }) => reader.publications.create(body),
    ),
    route("GET /publications/{name}", { summary: "One published feed", answer }, ({ reader, c }) =>
      reader.publications.get(nameIn(c)),
    ),
    route(
      "PATCH /publications/{name}",
      { summary: "Change a published feed", body: P.publicationChanges, answer },
      ({ reader, c, body }) => reader.publications.edit(nameIn(c), body),
    ),
    route("POST /publications/{name}/finish", { summary: "Finish a published feed", answer }, ({ reader, c }) =>
      reader.publications.finish(nameIn(c)),
    ),
    route(
      "POST /publications/{name}/move",
      {
        summary: "Send a published feed's readers to a new address",
        body: target,
        answer,
      },
      ({ reader, c, body }) => reader.publications.move(nameIn(c), body.url, body),
    ),
    route(
      "POST /publications/{name}/check-move",
      { summary: "Say what a published feed's readers would find at a new address", body: target, answer: P.moveCheck },
      ({ reader, c, body }) => reader.publications.checkMove(nameIn(c), body.url, body),
    ),
    route(
      "POST /publications/{name}/undo-move",
      { summary: "Serve a moved feed here again", answer },
      ({ reader, c }) => reader.publications.undoMove(nameIn(c)),
    ),
    route("POST /publications/{name}/ping", { summary: "Tell a feed's hub and cloud now", answer }, ({ reader, c }) =>
      reader.publications.ping(nameIn(c)),
    ),
    route("DELETE /publications/{name}", { summary: "Delete a published feed for good" }, async ({ reader, c }) => {
      await reader.publications.delete(nameIn(c));
    }),

    route(
      "GET /publications/{name}/posts",
      {
        summary: "A published feed's entries, newest first. `limit` is 50 unless given",
        query: z.strictObject({ limit: idInText.max(1000), cursor: z.string(), pictures }).partial(),
        answer: P.postPage,
      },
      ({ reader, c, query }) =>
        reader.publications.posts(nameIn(c), query, query.pictures && imageLinks(reader.userId)),
    ),
    route(
      "POST /publications/{name}/posts",
      { summary: "Post an entry", body: P.newPost, answer: P.post },
      ({ reader, c, body }) => reader.publications.post(nameIn(c), body),
    ),
    route(
      "PATCH /publications/{name}/posts/{id}",
      { summary: "Edit a posted entry", body: P.postChanges, answer: P.post },
      ({ reader, c, id, body }) => reader.publications.editPost(nameIn(c), id, body),
    ),
    route("DELETE /publications/{name}/posts/{id}", { summary: "Remove a posted entry" }, ({ reader, c, id }) =>
      reader.publications.removePost(nameIn(c), id),
    ),
    route(
      "POST /post-preview",
      {
        summary: "A post's text or HTML as a reader would show it",
        body: P.postChanges.pick({ html: true, text: true, url: true }),
        answer: z.object({ html: z.string() }),
      },
      ({ reader, body }) => reader.publications.preview(body),
    ),
    route(
      "GET /sharing",
      {
        summary: "Which shareable feeds are shared whole, and why. A published feed's `name` or a `feed` picks some",
        query: z.strictObject({ name: z.string(), feed: idInText }).partial(),
        answer: z.array(P.sharing),
      },
      ({ reader, query }) => reader.publications.sharing(query),
    ),
  ];
}
