// Routes that sign in and out, and change the user's own password.
import { randomUUID } from "node:crypto";
import { z } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { foldUserName } from "../../credentials.js";
import { GodwitError } from "../../errors.js";
import { version } from "../../installation.js";
import { type User, user as userSchema } from "../../model/user.js";
import { forgetCookie, readCookie, writeCookie } from "../cookies.js";
import { limitBody } from "../failures.js";
import { refuseCrossSite } from "../proxy-headers.js";
import type { Services } from "../services.js";
import { sessionOnly } from "./authentication.js";
import { type ApiEnv, route } from "./route.js";

const password = z.string().max(1000);
const answer = z.object({ user: userSchema, version: z.string(), origin: z.string() }).meta({ id: "Session" });
type Session = z.infer<typeof answer>;

const sessionOf = (c: Context<ApiEnv>, user: User): Session => ({ user, version, origin: c.var.origin });

const sameSite: MiddlewareHandler<ApiEnv> = (c, next) => {
  refuseCrossSite(c);
  return next();
};

/** The two routes that a stranger may call. */
export async function signInRoutes({ reader: { accounts }, guesses, log }: Services) {
  const open = { public: true, middleware: [sameSite, limitBody(0.01)], answer };
  const { sign, verify } = await accounts.signer("devices");
  const deviceText = (device: string, name: string) => `${device} ${foldUserName(name)}`;

  function welcome(c: Context<ApiEnv>, { user, secret }: { user: User; secret: string }): Session {
    const device = randomUUID();
    writeCookie(c, "session", secret);
    writeCookie(c, "device", `${device}.${sign(deviceText(device, user.name))}`);
    log.info({ userId: user.id, client: c.var.client }, "signed in");
    return sessionOf(c, user);
  }

  return [
    route("POST /session", "Sign in, for a cookie", {
      ...open,
      body: z.object({ name: z.string().max(200), password }),
      async handle({ c, body: { name, password } }) {
        const [given = "", signature = ""] = readCookie(c, "device")?.split(".") ?? [];
        const device = verify(deviceText(given, name), signature) ? given : undefined;
        const signedIn = await guesses.attempt({ client: c.var.client, name, device }, () =>
          accounts.signIn(name, password, c.req.header("user-agent")),
        );
        if (signedIn) return welcome(c, signedIn);
        log.warn({ client: c.var.client }, "wrong password");
        throw new GodwitError("wrong-password", "The name or the password is wrong.");
      },
    }),

    route("POST /setup", "Set the owner's first password, and sign in", {
      ...open,
      body: z.object({ token: z.string(), password }),
      async handle({ c, body }) {
        const signedIn = await accounts.finishSetup(body.token, body.password, c.req.header("user-agent"));
        if (signedIn) return welcome(c, signedIn);
        guesses.missed(c.var.client);
        const next = (await accounts.needsSetup()) ? "Restart `godwit serve` for a new one." : "Sign in instead.";
        throw new GodwitError("wrong-token", `This link is wrong, used or more than a day old. ${next}`);
      },
    }),
  ];
}

export function sessionRoutes({ guesses }: Services) {
  const middleware = [sessionOnly];

  return [
    route("GET /session", "Who is signed in", { answer, handle: async ({ c }) => sessionOf(c, c.var.identity.user) }),

    route("DELETE /session", "Sign out", {
      middleware,
      async handle({ c, reader }) {
        const { kind, tokenId } = c.var.identity;
        if (kind === "session") await reader.accounts.revoke("session", tokenId);
        forgetCookie(c, "session");
        // Icons and pictures in the browser's cache would show what was read.
        c.header("Clear-Site-Data", '"cache"');
      },
    }),

    route("PUT /password", "Change your password, and end your other sessions", {
      middleware,
      body: z.object({ current: password, password }),
      async handle({ c, reader: { accounts }, body }) {
        const { user, tokenId } = c.var.identity;
        const guesser = { client: c.var.client, name: user.name, device: `session ${tokenId}` };
        if (!(await guesses.attempt(guesser, () => accounts.byPassword(user.name, body.current)))) {
          throw new GodwitError("forbidden", "The current password is wrong.");
        }
        await accounts.editUser(user.id, { password: body.password }, { keepSession: tokenId });
      },
    }),
  ];
}
