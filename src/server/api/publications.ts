// Routes for the signed-in user's published feeds.
import { z } from "@hono/zod-openapi";
import * as P from "../../model/publication.js";
import type { Services } from "../services.js";
import { idInText, route } from "./route.js";

const answer = P.publication;
const pictures = z.literal("proxied").describe("Gives shared entries' pictures by way of this server");
const target = P.moveOptions.extend({ url: z.string() });

export const publicationRoutes = ({ imageLinks }: Services) => [
  route("GET /publications", "Published feeds", {
    answer: z.array(answer),
    handle: ({ reader }) => reader.publications.list(),
  }),
  route("POST /publications", "Start a published feed", {
    body: P.newPublication,
    answer,
    handle: ({ reader, body }) => reader.publications.create(body),
  }),
  route("GET /publications/{name}", "One published feed", {
    answer,
    handle: ({ reader, name }) => reader.publications.get(name),
  }),
  route("PATCH /publications/{name}", "Change a published feed", {
    body: P.publicationChanges,
    answer,
    handle: ({ reader, name, body }) => reader.publications.edit(name, body),
  }),
  route("POST /publications/{name}/finish", "Finish a published feed", {
    answer,
    handle: ({ reader, name }) => reader.publications.finish(name),
  }),
  route("POST /publications/{name}/move", "Send a published feed's readers to a new address", {
    body: target,
    answer,
    handle: ({ reader, name, body }) => reader.publications.move(name, body.url, body),
  }),
  route("POST /publications/{name}/check-move", "Say what a published feed's readers would find at a new address", {
    body: target,
    answer: P.moveCheck,
    handle: ({ reader, name, body }) => reader.publications.checkMove(name, body.url, body),
  }),
  route("POST /publications/{name}/undo-move", "Serve a moved feed here again", {
    answer,
    handle: ({ reader, name }) => reader.publications.undoMove(name),
  }),
  route("POST /publications/{name}/ping", "Tell a feed's hub and cloud now", {
    answer,
    handle: ({ reader, name }) => reader.publications.ping(name),
  }),
  route("DELETE /publications/{name}", "Delete a published feed for good", {
    async handle({ reader, name }) {
      await reader.publications.delete(name);
    },
  }),

  route("GET /publications/{name}/posts", "A published feed's entries, newest first. `limit` is 50 unless given", {
    query: z.strictObject({ limit: idInText.max(1000), cursor: z.string(), pictures }).partial(),
    answer: P.postPage,
    handle: ({ reader, name, query }) =>
      reader.publications.posts(name, query, query.pictures && imageLinks(reader.userId)),
  }),
  route("POST /publications/{name}/posts", "Post an entry", {
    body: P.newPost,
    answer: P.post,
    handle: ({ reader, name, body }) => reader.publications.post(name, body),
  }),
  route("PATCH /publications/{name}/posts/{id}", "Edit a posted entry", {
    body: P.postChanges,
    answer: P.post,
    handle: ({ reader, name, id, body }) => reader.publications.editPost(name, id, body),
  }),
  route("DELETE /publications/{name}/posts/{id}", "Remove a posted entry", {
    handle: ({ reader, name, id }) => reader.publications.removePost(name, id),
  }),
  route("POST /post-preview", "A post's text or HTML as a reader would show it", {
    body: P.postChanges.pick({ html: true, text: true, url: true }),
    answer: z.object({ html: z.string() }),
    handle: ({ reader, body }) => reader.publications.preview(body),
  }),
  route(
    "GET /sharing",
    "Which shareable feeds are shared whole, and why. A published feed's `name` or a `feed` picks some",
    {
      query: z.strictObject({ name: z.string(), feed: idInText }).partial(),
      answer: z.array(P.sharing),
      handle: ({ reader, query }) => reader.publications.sharing(query),
    },
  ),
];
