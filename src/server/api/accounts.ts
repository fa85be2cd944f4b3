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
  route("GET /sessions", "Your sessions", {
    ...own,
    answer: z.array(token.extend({ current: z.boolean() })),
    handle: async ({ c, reader }) =>
      (await reader.accounts.tokens("session")).map((one) => ({ ...one, current: one.id === c.var.identity.tokenId })),
  }),
  route("DELETE /sessions/{id}", "End a session", {
    ...own,
    handle: ({ reader, id }) => reader.accounts.revoke("session", id),
  }),

  route("GET /app-passwords", "Your app passwords", {
    ...own,
    answer: z.array(token),
    handle: ({ reader }) => reader.accounts.tokens("app"),
  }),
  route("POST /app-passwords", "Make an app password, which is shown only this once", {
    ...own,
    body: z.strictObject({ name: text.trim().min(1) }),
    answer: token.extend({ password: z.string() }),
    handle: ({ reader, body }) => reader.accounts.addAppPassword(body.name),
  }),
  route("DELETE /app-passwords/{id}", "Revoke an app password", {
    ...own,
    handle: ({ reader, id }) => reader.accounts.revoke("app", id),
  }),

  route("GET /identities", "Your accounts at OpenID providers", {
    ...own,
    answer: z.array(linkedIdentity),
    handle: ({ reader }) => reader.accounts.identities(),
  }),
  route("POST /identities", "Begin to link an account. The browser goes on at `url`", {
    ...own,
    answer: z.object({ url: z.string() }),
    async handle({ c, reader: { userId } }) {
      const link = { userId, tokenId: c.var.identity.tokenId };
      return { url: await startAttempt(c, services, { to: "/settings/account", link }) };
    },
  }),
  route("DELETE /identities/{id}", "Unlink an account, and end your other sessions", {
    ...own,
    async handle({ c, reader: { accounts }, id }) {
      const { user, kind, tokenId } = c.var.identity;
      const linked = (await accounts.identities()).map((one) => one.id);
      if (kind === "session" && !user.hasPassword && linked.length === 1 && linked[0] === id) {
        throw new GodwitError("conflict", "This is your only way to sign in. Ask the owner for a password first.");
      }
      await accounts.unlinkIdentity(id, { keepSession: tokenId });
    },
  }),

  route("GET /users", "All users", {
    ...owners,
    answer: z.array(user),
    handle: ({ reader }) => reader.accounts.users(),
  }),
  route("POST /users", "Add a user", {
    ...owners,
    body: userChanges.extend({ name: z.string() }),
    answer: user,
    handle: ({ reader, body: { name, ...options } }) => reader.accounts.addUser(name, options),
  }),
  route("PATCH /users/{id}", "Set another user's password or rights, or revoke their app passwords", {
    ...owners,
    body: userChanges.extend({ revokeAppPasswords: z.boolean().optional() }),
    answer: user,
    handle({ reader, id, body }) {
      if (id === reader.userId && body.password !== undefined) {
        throw new GodwitError("forbidden", "Changing your own password needs the current one.");
      }
      return reader.accounts.editUser(id, body);
    },
  }),
  route("DELETE /users/{id}", "Remove a user and all their data", {
    ...owners,
    handle: ({ reader, id }) => reader.accounts.removeUser(id),
  }),
];
