import type { CookieJar } from "tough-cookie";
import { version } from "../installation.js";
import { basicAuthorization } from "./proxy.js";
import type { RequestOptions, Validators } from "./types.js";
import { mayReceive } from "./url.js";

const USER_AGENT = `Godwit/${version} (feed reader)`;
/** It does not name HTML, as some sites send their page instead of their feed wherever that word appears. */
export const ACCEPT =
  "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8";
/** Headers that say where a message goes and ends. A feed's settings cannot change them. */
const FRAMING = new Set(["host", "connection", "content-length", "transfer-encoding", "upgrade", "expect"]);

/** The headers for one hop of a chain that began at `first`. Secrets go only to the origin that they are for. */
export function headersFor(url: string, first: URL, options: RequestOptions, validators?: Validators) {
  const { referer, siteHeaders, credentials } = options;
  const headers: Record<string, string> = {
    "user-agent": USER_AGENT,
    accept: ACCEPT,
    "accept-encoding": "gzip, br, deflate",
  };
  for (const [name, value] of Object.entries(options.headers ?? {})) {
    if (name === "accept" || name === "content-type" || mayReceive(first, url)) headers[name] = value;
  }
  if (referer) headers.referer = referer;
  if (siteHeaders && mayReceive(siteHeaders, url)) {
    for (const [name, value] of Object.entries(siteHeaders.headers)) if (!FRAMING.has(name)) headers[name] = value;
  }
  if (credentials && mayReceive(credentials, url)) headers.authorization = basicAuthorization(credentials);
  if (validators?.etag) headers["if-none-match"] = validators.etag;
  if (validators?.lastModified) headers["if-modified-since"] = validators.lastModified;
  if (options.delta && (validators?.etag || validators?.lastModified)) headers["a-im"] = "feed";
  return headers;
}

/** Puts a redirect's cookies into the chain's jar. The library is large, and few chains need it. */
export async function keepCookies(cookies: string[], url: string, jar?: CookieJar): Promise<CookieJar> {
  jar ??= new (await import("tough-cookie")).CookieJar(undefined, { looseMode: true });
  for (const cookie of cookies) jar.setCookieSync(cookie, url, { ignoreError: true });
  return jar;
}

/** Adds the jar's cookies to a feed's own. Of two with one name, the jar's is the newer. */
export function addCookies(headers: Record<string, string>, url: string, jar: CookieJar): void {
  const fresh = jar.getCookiesSync(url);
  if (fresh.length === 0) return;
  const own = headers.cookie?.split(";").map((pair) => pair.trim()) ?? [];
  const kept = own.filter((pair) => pair && !fresh.some(({ key }) => pair.startsWith(`${key}=`)));
  headers.cookie = [...kept, ...fresh.map((cookie) => cookie.cookieString())].join("; ");
}
