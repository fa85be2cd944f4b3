import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { id } from "../../model/fields.js";
import type * as P from "../../reader/publications/types.js";
import { route } from "./route.js";
import { idInText } from "./schemas.js";

// The reader checks lengths and forms, and says what is wrong in words for the user.
const maybeText = z.string().nullable();
const milliseconds = (description: string) => z.number().nullable().openapi({ description });
const settings = z.strictObject({
  title: z.string(),
  description: maybeText,
  siteUrl: maybeText,
  author: maybeText,
  language: maybeText,
  hub: maybeText,
  cloud: maybeText,
  cloudPing: maybeText,
  deleteAfter: milliseconds("Milliseconds from the finish to the deletion"),
});
const source = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("posts") }),
  z.strictObject({ kind: z.literal("stars") }),
  z.strictObject({ kind: z.literal("folder"), folder: z.string() }),
]);
const changes = settings.extend({ endsIn: milliseconds("Milliseconds from now to the finish") }).partial();
const addresses = z.object({ atom: z.string(), rss: z.string(), json: z.string() });
const publication = z
  .object({
    name: z.string(),
    id: z.string(),
    status: z.enum(["live", "moved", "finished", "deleted"]),
    ...settings.shape,
    source,
    urls: addresses,
    movedTo: addresses.nullable(),
    endsAt: z.date().nullable(),
    deletesAt: z.date().nullable(),
    pingError: maybeText,
    createdAt: z.date(),
    updatedAt: z.date(),
  })
  .openapi("Publication") satisfies z.ZodType<P.Publication>;
const written = z.strictObject({ title: z.string(), url: maybeText, html: maybeText, author: maybeText });
const post = z
  .object({ id, permanentId: z.string(), ...written.shape, published: z.date(), updated: z.date() })
  .openapi("Post") satisfies z.ZodType<P.Post>;

const nameIn = (c: Context) => c.req.param("name") ?? "";

/** The signed-in user's published feeds. */
export function publicationRoutes() {
  const answer = publication;
  return [
    route("GET /publications", { summary: "Published feeds", answer: z.array(publication) }, ({ reader }) =>
      reader.publications.list(),
    ),
    route(
      "POST /publications",
      {
        summary: "Start a published feed",
        body: changes.extend({ name: z.string(), title: z.string(), authority: z.string(), source: source.optional() }),
        answer,
      },
      ({ reader, body }) => reader.publications.create(body),
    ),
    route("GET /publications/{name}", { summary: "One published feed", answer }, ({ reader, c }) =>
      reader.publications.get(nameIn(c)),
    ),
    route(
      "PATCH /publications/{name}",
      { summary: "Change a published feed", body: changes.extend({ folder: z.string().optional() }), answer },
      ({ reader, c, body }) => reader.publications.edit(nameIn(c), body),
    ),
    route("POST /publications/{name}/finish", { summary: "Finish a published feed", answer }, ({ reader, c }) =>
      reader.publications.finish(nameIn(c)),
    ),
    route(
      "POST /publications/{name}/move",
      {
        summary: "Send a published feed's readers to a new address",
        body: z.strictObject({ url: z.string(), eachFormat: z.boolean().optional() }),
        answer,
      },
      ({ reader, c, body }) => reader.publications.move(nameIn(c), body.url, body),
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
        query: z.strictObject({ limit: idInText.max(1000), cursor: z.string() }).partial(),
        answer: z.object({ items: z.array(post), cursor: maybeText }),
      },
      ({ reader, c, query }) => reader.publications.posts(nameIn(c), query),
    ),
    route(
      "POST /publications/{name}/posts",
      { summary: "Post an entry", body: written.partial().required({ title: true }), answer: post },
      ({ reader, c, body }) => reader.publications.post(nameIn(c), body),
    ),
    route(
      "PATCH /publications/{name}/posts/{id}",
      { summary: "Edit a posted entry", body: written.partial(), answer: post },
      ({ reader, c, id, body }) => reader.publications.editPost(nameIn(c), id, body),
    ),
    route("DELETE /publications/{name}/posts/{id}", { summary: "Remove a posted entry" }, ({ reader, c, id }) =>
      reader.publications.removePost(nameIn(c), id),
    ),
  ];
}
