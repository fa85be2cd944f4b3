import type { Context, MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { auth } from "hono/utils/basic-auth";
import { GodwitError } from "../../errors.js";
import type { Reader } from "../../reader/reader.js";
import { refuseCrossSite } from "../proxy-headers.js";
import type { Services } from "../services.js";
import type { ApiEnv } from "./route.js";

type Call = Context<ApiEnv>;
type Cookie = "session" | "device";

/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 24 * 3600;

/** The `__Host-` prefix keeps neighbouring subdomains from replacing one. */
export const readCookie = (c: Call, name: Cookie): string | undefined =>
  getCookie(c, `godwit_${name}`, "host") ?? getCookie(c, `godwit_${name}`);

export function writeCookie(c: Call, name: Cookie, value: string): void {
  // A browser's Origin tells of https even where the proxy's headers are not trusted.
  const secure = (c.req.header("origin") ?? c.var.origin).startsWith("https:");
  const options = { httpOnly: true, sameSite: "Strict", maxAge: COOKIE_SECONDS } as const;
  setCookie(c, `godwit_${name}`, value, secure ? { ...options, prefix: "host" } : options);
}

export function forgetSession(c: Call): void {
  deleteCookie(c, "godwit_session");
  if (getCookie(c, "godwit_session", "host")) deleteCookie(c, "godwit_session", { prefix: "host" });
}

const bearerOf = (c: Call) => /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];

/** The cookie comes first, as a proxy with a sign-in of its own may pass its Authorization header on. */
export async function identify(c: Call, accounts: Reader["accounts"]): Promise<ApiEnv["Variables"]["identity"] | null> {
  const cookie = readCookie(c, "session");
  const session = cookie && (await accounts.bySession(cookie));
  if (session) return { ...session, kind: "session" };
  const bearer = bearerOf(c);
  const given = bearer ? { password: bearer, username: "" } : auth(c.req.raw);
  const app = given && (await accounts.byAppPassword(given.password, given.username || undefined));
  return app ? { ...app, kind: "app" } : null;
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
    if (identity.kind === "session" || !bearerOf(c)) refuseCrossSite(c);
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
  if (c.var.identity.kind === "session") return next();
  throw new GodwitError("session-needed", "An app password cannot do this. Sign in with your password.");
};
