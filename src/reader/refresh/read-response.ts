// What a server's status and headers say: hints for the next poll, or why it refuses.
import { DAY, MINUTE } from "../../duration.js";
import { freshness, httpDate, parseLinks } from "../../http/headers.js";
import type { HttpResponse, HttpSameDigest } from "../../http/types.js";
import { mayReceive } from "../../http/url.js";
import type { ResponseHints } from "../../lifecycle/types.js";
import { askedWait } from "../host-pauses.js";
import type { Access } from "../outgoing.js";

const CHALLENGE =
  /captcha|cf-chl|challenge-platform|just a moment|checking your browser|are (a )?human|not a (ro)?bot|enable javascript and cookies/i;

export function hintsIn(response: HttpResponse | HttpSameDigest, now: number): ResponseHints {
  const { status, headers } = response;
  const links = headers.link ? parseLinks(headers.link, response.url) : [];
  return {
    status,
    etag: headers.etag || undefined,
    lastModified: isPlausible(headers, now) ? headers["last-modified"] : undefined,
    digest: response.kind === "response" && response.digest?.verified ? response.digest.value : undefined,
    freshFor: freshness(headers, now) || undefined,
    retryAfter: status >= 400 ? askedWait(response, now) : undefined,
    sunset: httpDate(headers.sunset),
    hub: links.find(({ rel }) => rel === "hub")?.url,
    topic: links.find(({ rel }) => rel === "self")?.url,
  };
}

/** A date of 1970, or one that is ahead by either clock, would hide changes if it were sent back. */
function isPlausible(headers: HttpResponse["headers"], now: number): boolean {
  const modified = httpDate(headers["last-modified"]) ?? 0;
  return modified > DAY && modified <= Math.min(httpDate(headers.date) ?? Infinity, now) + MINUTE;
}

export const CHALLENGED = "The site is blocking automated readers: it sent a challenge page instead.";

export function isChallenge({ headers, body }: HttpResponse): boolean {
  return headers["cf-mitigated"] === "challenge" || CHALLENGE.test(new TextDecoder().decode(body.subarray(0, 16_384)));
}

const OWN_AGENT =
  "Some sites refuse a User-Agent that they do not know: the feed's settings can give another (--user-agent).";

export function whyRefused(response: HttpResponse, { credentials, siteHeaders }: Access): string {
  const { status, headers, url } = response;
  const { STATUS_CODES } = process.getBuiltinModule("node:http");
  const answered = `The server answered ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}`;
  if (status === 304) return `${answered} to a request without conditions.`;
  if (status === 401) {
    if (credentials && mayReceive(credentials, url))
      return `${answered}: it did not accept the login. The name or the password is wrong.`;
    if (siteHeaders?.headers.authorization && mayReceive(siteHeaders, url))
      return `${answered}: it did not accept the feed's Authorization header.`;
    const elsewhere = credentials
      ? ` The login is for ${credentials.origin}, and was not sent to ${new URL(url).origin}.`
      : "";
    return `${answered}: it wants a user name and password. Give the feed a login (--login, or “Login and headers” in the app).${elsewhere}`;
  }
  if (status !== 403 && status !== 503) return `${answered}.`;
  const advice = status === 403 ? ` ${OWN_AGENT}` : "";
  if (isChallenge(response)) return `${answered}: the site is blocking automated readers.${advice}`;
  return `${answered}${headers["content-type"]?.includes("html") ? ": the site may be blocking automated readers" : ""}.${advice}`;
}
