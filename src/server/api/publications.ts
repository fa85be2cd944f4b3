// Routes for the signed-in user's published feeds.
import { z } from "@hono/zod-openapi";
import * as P from "../../model/publication.js";
import type { Services } from "../services.js";
import { idInText, route } from "./route.js";

const answer = P.publication;
const pictures = z.literal("proxied").describe("Gives shared entries' pictures by way of this server");
const target = P.moveOptions.extend({ url: z.string() });

export const publicationRoutes = ({ imageLinks }: Services) => [
  route("GET /publications", { summary: "Published feeds", answer: z.array(answer) }, ({ reader }) =>
    reader.publications.list(),
  ),
  route(
    "POST /publications",
    { summary: "Start a published feed", body: P.newPublication, answer },
    ({ reader, body }) => reader.publications.create(body),
  ),
  route("GET /publications/{name}", { summary: "One published feed", answer }, ({ reader, name }) =>
    reader.publications.get(name),
  ),
  route(
    "PATCH /publications/{name}",
    { summary: "Change a published feed", body: P.publicationChanges, answer },
    ({ reader, name, body }) => reader.publications.edit(name, body),
  ),
  route("POST /publications/{name}/finish", { summary: "Finish a published feed", answer }, ({ reader, name }) =>
    reader.publications.finish(name),
  ),
  route(
    "POST /publications/{name}/move",
    { summary: "Send a published feed's readers to a new address", body: target, answer },
    ({ reader, name, body }) => reader.publications.move(name, body.url, body),
  ),
  route(
    "POST /publications/{name}/check-move",
    { summary: "Say what a published feed's readers would find at a new address", body: target, answer: P.moveCheck },
    ({ reader, name, body }) => reader.publications.checkMove(name, body.url, body),
  ),
  route(
    "POST /publications/{name}/undo-move",
    { summary: "Serve a moved feed here again", answer },
    ({ reader, name }) => reader.publications.undoMove(name),
  ),
  route("POST /publications/{name}/ping", { summary: "Tell a feed's hub and cloud now", answer }, ({ reader, name }) =>
    reader.publications.ping(name),
  ),
  route("DELETE /publications/{name}", { summary: "Delete a published feed for good" }, async ({ reader, name }) => {
    await reader.publications.delete(name);
  }),

  route(
    "GET /publications/{name}/posts",
    {
      summary: "A published feed's entries, newest first. `limit` is 50 unless given",
      query: z.strictObject({ limit: idInText.max(1000), cursor: z.string(), pictures }).partial(),
      answer: P.postPage,
    },
    ({ reader, name, query }) => reader.publications.posts(name, query, query.pictures && imageLinks(reader.userId)),
  ),
  route(
    "POST /publications/{name}/posts",
    { summary: "Post an entry", body: P.newPost, answer: P.post },
    ({ reader, name, body }) => reader.publications.post(name, body),
  ),
  route(
    "PATCH /publications/{name}/posts/{id}",
    { summary: "Edit a posted entry", body: P.postChanges, answer: P.post },
    ({ reader, name, id, body }) => reader.publications.editPost(name, id, body),
  ),
  route("DELETE /publications/{name}/posts/{id}", { summary: "Remove a posted entry" }, ({ reader, name, id }) =>
    reader.publications.removePost(name, id),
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
