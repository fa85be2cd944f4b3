// The server's cookies. Under a path they are kept from the host's other apps.
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { DAY, MINUTE, SECOND } from "../duration.js";
import { basePathOf } from "./base-path.js";
import type { PublicEnv } from "./services.js";

/** 400 days is the longest that browsers keep one. Only a lax one comes along when a provider sends a browser back. */
const COOKIES = {
  session: { life: 400 * DAY, sameSite: "Strict" },
  device: { life: 400 * DAY, sameSite: "Strict" },
  openid: { life: 15 * MINUTE, sameSite: "Lax" },
  problem: { life: MINUTE, sameSite: "Strict" },
} as const;

type Cookie = keyof typeof COOKIES;

/** The `__Host-` prefix keeps neighbouring subdomains from replacing a cookie, but allows it no path. */
function placeOf<Env extends PublicEnv>(c: Context<Env>) {
  const path = basePathOf(c.var.origin);
  return { path: path || "/", prefix: path ? "secure" : "host" } as const;
}

export const readCookie = <Env extends PublicEnv>(c: Context<Env>, name: Cookie): string | undefined =>
  getCookie(c, `godwit_${name}`, placeOf(c).prefix) ?? getCookie(c, `godwit_${name}`);

export function writeCookie<Env extends PublicEnv>(c: Context<Env>, name: Cookie, value: string): void {
  const { path, prefix } = placeOf(c);
  const { life, sameSite } = COOKIES[name];
  // A browser's Origin tells of https even where the proxy's headers are not trusted.
  const secure = /^https:/.test(c.req.header("origin") ?? c.var.origin);
  setCookie(c, `godwit_${name}`, value, {
    httpOnly: true,
    sameSite,
    maxAge: life / SECOND,
    path,
    ...(secure && { prefix }),
  });
}

export function forgetCookie<Env extends PublicEnv>(c: Context<Env>, name: Cookie): void {
  const { path, prefix } = placeOf(c);
  deleteCookie(c, `godwit_${name}`, { path });
  if (getCookie(c, `godwit_${name}`, prefix)) deleteCookie(c, `godwit_${name}`, { path, prefix });
}
