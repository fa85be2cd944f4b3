import { z } from "@hono/zod-openapi";
import { GodwitError } from "../../errors.js";
import { text } from "../../model/fields.js";
import { token, user } from "../../model/user.js";
import { ownerOnly, sessionOnly } from "./authentication.js";
import { route } from "./route.js";

const own = { middleware: [sessionOnly] };
const owners = { middleware: [ownerOnly, sessionOnly] };
const userChanges = z.strictObject({ password: z.string().optional(), allowPrivate: z.boolean().optional() });

/** Sessions, app passwords and users. */
export function accountRoutes() {
  return [
    route(
      "GET /sessions",
      { ...own, summary: "Your sessions", answer: z.array(token.extend({ current: z.boolean() })) },
      async ({ c, reader }) =>
        (await reader.accounts.tokens("session")).map((one) => ({
          ...one,
          current: one.id === c.var.identity.tokenId,
        })),
    ),
    route("DELETE /sessions/{id}", { ...own, summary: "End a session" }, ({ reader, id }) =>
      reader.accounts.revoke("session", id),
    ),

    route("GET /app-passwords", { ...own, summary: "Your app passwords", answer: z.array(token) }, ({ reader }) =>
      reader.accounts.tokens("app"),
    ),
    route(
      "POST /app-passwords",
      {
        ...own,
        summary: "Make an app password, which is shown only this once",
        body: z.strictObject({ name: text.trim().min(1) }),
        answer: token.extend({ password: z.string() }),
      },
      ({ reader, body }) => reader.accounts.addAppPassword(body.name),
    ),
    route("DELETE /app-passwords/{id}", { ...own, summary: "Revoke an app password" }, ({ reader, id }) =>
      reader.accounts.revoke("app", id),
    ),

    route("GET /users", { ...owners, summary: "All users", answer: z.array(user) }, ({ reader }) =>
      reader.accounts.users(),
    ),
    route(
      "POST /users",
      { ...owners, summary: "Add a user", body: userChanges.extend({ name: z.string() }), answer: user },
      ({ reader, body: { name, ...options } }) => reader.accounts.addUser(name, options),
    ),
    route(
      "PATCH /users/{id}",
      {
        ...owners,
        summary: "Set another user's password or rights, or revoke their app passwords",
        body: userChanges.extend({ revokeAppPasswords: z.boolean().optional() }),
        answer: user,
      },
      ({ reader, id, body }) => {
        if (id === reader.userId && body.password !== undefined) {
          throw new GodwitError("forbidden", "Changing your own password needs the current one.");
        }
        return reader.accounts.editUser(id, body);
      },
    ),
    route("DELETE /users/{id}", { ...owners, summary: "Remove a user and all their data" }, ({ reader, id }) =>
      reader.accounts.removeUser(id),
    ),
  ];
}
