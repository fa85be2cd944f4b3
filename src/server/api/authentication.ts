// Finds out who makes a request: by a cookie, an app password, or the word of a trusted proxy.
import type { Context, MiddlewareHandler } from "hono";
import { auth } from "hono/utils/basic-auth";
import { GodwitError } from "../../errors.js";
import type { Reader } from "../../reader/reader.js";
import { readCookie } from "../cookies.js";
import { refuseCrossSite } from "../proxy-headers.js";
import type { Services } from "../services.js";
import type { ApiEnv } from "./route.js";

type Call = Context<ApiEnv>;

const bearerOf = (c: Call) => /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];

async function namedByProxy({ var: { proxyUser } }: Call, accounts: Reader["accounts"]) {
  if (!proxyUser) return undefined;
  // Stricter than the sign-in form, which takes look-alike letters for the same: at the proxy they may be someone else.
  const wanted = proxyUser.normalize("NFC").toLowerCase();
  return (await accounts.users()).find(({ name }) => name.toLowerCase() === wanted);
}

/**
 * The cookie comes first, as a proxy with a sign-in of its own may pass its Authorization header on. It does not count
 * once that proxy names another user.
 */
export async function identify(c: Call, accounts: Reader["accounts"]): Promise<ApiEnv["Variables"]["identity"] | null> {
  const named = await namedByProxy(c, accounts);
  const cookie = readCookie(c, "session");
  const session = cookie && (await accounts.bySession(cookie));
  if (session && (!named || named.id === session.user.id)) return { ...session, kind: "session" };
  const bearer = bearerOf(c);
  const given = bearer ? { password: bearer, username: "" } : auth(c.req.raw);
  const app = given && (await accounts.byAppPassword(given.password, given.username || undefined));
  if (app) return { ...app, kind: "app" };
  // There is no token, so the id is one that no token has.
  return named ? { user: named, tokenId: -named.id, kind: "proxy" } : null;
}

/** Lets only a signed-in user through, and gives the route their reader. */
export function authenticate({ reader, guesses }: Services): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    c.env.outgoing.setHeader("Cache-Control", "no-store").setHeader("Cross-Origin-Resource-Policy", "same-origin");
    const identity = await identify(c, reader.accounts);
    if (!identity) {
      if (bearerOf(c)) guesses.missed(c.var.client);
      throw (await reader.accounts.needsSetup())
        ? new GodwitError("setup-needed", "Open the link that `godwit serve` printed, or give an app password.")
        : new GodwitError("unauthorized", "Sign in, or give an app password.");
    }
    // Browsers add cookies and Basic credentials by themselves, but never a bearer token.
    if (identity.kind !== "app" || !bearerOf(c)) refuseCrossSite(c);
    c.set("identity", identity);
    c.set("reader", await reader.as(identity.user.id));
    await next();
  };
}

export const ownerOnly: MiddlewareHandler<ApiEnv> = (c, next) => {
  if (!c.var.identity.user.owner) throw new GodwitError("forbidden", "Only the owner may do this.");
  return next();
};

/** An app password that could make others would outlive being revoked. */
export const sessionOnly: MiddlewareHandler<ApiEnv> = (c, next) => {
  if (c.var.identity.kind !== "app") return next();
  throw new GodwitError("session-needed", "An app password cannot do this. Sign in with your password.");
};
