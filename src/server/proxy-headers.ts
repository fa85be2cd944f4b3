// Reads a reverse proxy's headers, sets the security headers, and refuses changes from other sites.
import { isIP } from "node:net";
import type { Context, MiddlewareHandler } from "hono";
import { GodwitError } from "../errors.js";
import type { PublicEnv } from "./services.js";
import type { SingleSignOn } from "./single-sign-on.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "manifest-src 'self'",
  "img-src 'self' data: blob:",
  "media-src * blob:",
  "frame-src https://www.youtube-nocookie.com https://player.vimeo.com",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** Settles who asks and at what address, and sets the headers of every answer. A route may override them. */
export function readProxyHeaders(
  publicUrl: string | undefined,
  trustProxy: boolean,
  { proxy }: SingleSignOn,
): MiddlewareHandler<PublicEnv> {
  return (c, next) => {
    // The proxy adds its value last. What stands before it came from the client.
    const forwarded = (name: string) =>
      (trustProxy && c.req.header(`x-forwarded-${name}`)?.split(",").at(-1)?.trim()) || "";
    const client = forwarded("for").replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
    const scheme = forwarded("proto") === "https" ? "https" : "http";
    const asked = URL.parse(`${scheme}://${forwarded("host") || c.req.header("host") || ""}`) ?? new URL(c.req.url);
    const peer = c.env.incoming.socket.remoteAddress ?? "";
    const name = proxy?.trusts(peer) && c.req.header(proxy.header);
    // Node reads a header as Latin-1, and proxies write UTF-8.
    c.set("proxyUser", name ? Buffer.from(name, "latin1").toString() : undefined);
    c.set("client", isIP(client) ? client : peer);
    c.set("origin", publicUrl ?? asked.origin);
    c.env.outgoing
      .setHeader("Content-Security-Policy", POLICY)
      .setHeader("X-Content-Type-Options", "nosniff")
      .setHeader("Referrer-Policy", "same-origin")
      .setHeader("Cross-Origin-Opener-Policy", "same-origin");
    return next();
  };
}

/** Refuses a change that a page of another origin has asked for. Programs send neither header. */
export function refuseCrossSite({ req, var: { origin } }: Pick<Context<PublicEnv>, "req" | "var">): void {
  if (req.method === "GET" || req.method === "HEAD") return;
  const [site, from] = [req.header("sec-fetch-site"), req.header("origin")];
  // Browsers leave Sec-Fetch-Site out over plain HTTP.
  const own = site
    ? site === "same-origin" || site === "none"
    : from === undefined || from === new URL(origin).origin || URL.parse(from)?.host === req.header("host");
  if (!own) {
    throw new GodwitError(
      "cross-site",
      "This request came from another site. If Godwit is behind a proxy, set GODWIT_PUBLIC_URL to its address.",
    );
  }
}
