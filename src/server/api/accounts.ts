// Routes for sessions, app passwords, linked accounts and users.
import { z } from "@hono/zod-openapi";
import { GodwitError } from "../../errors.js";
import { text } from "../../model/fields.js";
import { linkedIdentity, token, user } from "../../model/user.js";
import { startAttempt } from "../open-id.js";
import type { Services } from "../services.js";
import { ownerOnly, sessionOnly } from "./authentication.js";
import { route } from "./route.js";

const own = { middleware: [sessionOnly] };
const owners = { middleware: [ownerOnly, sessionOnly] };
const userChanges = z.strictObject({ password: z.string().optional(), allowPrivate: z.boolean().optional() });

export const accountRoutes = (services: Services) => [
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

  route(
    "GET /identities",
    { ...own, summary: "Your accounts at OpenID providers", answer: z.array(linkedIdentity) },
    ({ reader }) => reader.accounts.identities(),
  ),
  route(
    "POST /identities",
    {
      ...own,
      summary: "Begin to link an account. The browser goes on at `url`",
      answer: z.object({ url: z.string() }),
    },
    async ({ c, reader: { userId } }) => {
      const link = { userId, tokenId: c.var.identity.tokenId };
      return { url: await startAttempt(c, services, { to: "/settings/account", link }) };
    },
  ),
  route(
    "DELETE /identities/{id}",
    { ...own, summary: "Unlink an account, and end your other sessions" },
    async ({ c, reader: { accounts }, id }) => {
      const { user, kind, tokenId } = c.var.identity;
      const linked = (await accounts.identities()).map((one) => one.id);
      if (kind === "session" && !user.hasPassword && linked.length === 1 && linked[0] === id) {
        throw new GodwitError("conflict", "This is your only way to sign in. Ask the owner for a password first.");
      }
      await accounts.unlinkIdentity(id, { keepSession: tokenId });
    },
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
