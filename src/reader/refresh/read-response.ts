import { STATUS_CODES } from "node:http";
import { DAY, MINUTE } from "../../duration.js";
import { decodeText } from "../../formats/decode.js";
import { discoverFeeds } from "../../formats/discover.js";
import { FeedError } from "../../formats/errors.js";
import { freshness, httpDate, parseLinks, retryAfter } from "../../http/headers.js";
import { LIMITS } from "../../http/limits.js";
import type { HttpResponse, HttpSameDigest } from "../../http/types.js";
import { shorten } from "../../lifecycle/items.js";
import type { Said } from "../../lifecycle/types.js";

const WAIT_WHEN_NOT_TOLD = 10 * MINUTE;
const SHOWN_URL = 300;
/** The bytes of a page that each failed poll may read. */
const GLANCE = 65_536;
const CHALLENGE =
  /captcha|cf-chl|challenge-platform|just a moment|checking your browser|are (a )?human|not a (ro)?bot|enable javascript and cookies/i;

export function saidBy(response: HttpResponse | HttpSameDigest, now: number): Said {
  const { status, headers } = response;
  const links = headers.link ? parseLinks(headers.link, response.url) : [];
  const wait = [403, 429, 503].includes(status) ? retryAfter(headers, now) : undefined;
  return {
    status,
    etag: headers.etag || undefined,
    lastModified: isPlausible(headers, now) ? headers["last-modified"] : undefined,
    digest: response.kind === "response" && response.digest?.verified ? response.digest.value : undefined,
    freshFor: freshness(headers, now) || undefined,
    retryAfter: wait !== undefined ? Math.min(wait, DAY) : status === 429 ? WAIT_WHEN_NOT_TOLD : undefined,
    sunset: httpDate(headers.sunset),
    hub: links.find(({ rel }) => rel === "hub")?.url,
    topic: links.find(({ rel }) => rel === "self")?.url,
  };
}

/** A date of 1970 or in the future, sent back, would hide every change. */
function isPlausible(headers: HttpResponse["headers"], now: number): boolean {
  const modified = httpDate(headers["last-modified"]) ?? 0;
  return modified > DAY && (modified <= now + DAY || modified <= (httpDate(headers.date) ?? 0));
}

function isChallenge({ headers, body }: HttpResponse): boolean {
  return headers["cf-mitigated"] === "challenge" || CHALLENGE.test(new TextDecoder().decode(body.subarray(0, 16_384)));
}

/** A page names its feeds in its head. */
export const pageStart = (page: HttpResponse): HttpResponse => ({
  ...page,
  body: page.body.subarray(0, 2 * LIMITS.largeBody),
});

/** What `read` finds in a page. A page in a retired encoding has nothing. */
export function foundIn<Found>(page: HttpResponse, read: (html: string) => Found[]): Found[] {
  try {
    return read(decodeText(pageStart(page).body, page.headers["content-type"]));
  } catch (error) {
    if (error instanceof FeedError) return [];
    throw error;
  }
}

export const feedsNamedBy = (page: HttpResponse) => foundIn(page, (html) => discoverFeeds(html, { url: page.url }));

export function refusal(response: HttpResponse): string {
  const { status, headers } = response;
  const answered = `The server answered ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}`;
  if (status === 304) return `${answered} to a request without conditions.`;
  if (status === 401) return `${answered}: it wants a user name and password, which go in the address.`;
  if (status !== 403 && status !== 503) return `${answered}.`;
  if (isChallenge(response)) return `${answered}: the site is blocking automated readers.`;
  return headers["content-type"]?.includes("html")
    ? `${answered}: the site may be blocking automated readers.`
    : `${answered}.`;
}

export function whyNoFeed(error: FeedError, page: HttpResponse): string {
  if (error.code !== "html-page") return error.message.replace(/\.?$/, ".");
  if (isChallenge(page))
    return "The site is blocking automated readers: it sent a challenge page in place of the feed.";
  const top = { ...page, body: page.body.subarray(0, GLANCE) };
  const [named] = feedsNamedBy(top).filter(({ url }) => url !== (page.redirects[0]?.from ?? page.url));
  const found =
    page.redirects.length > 0
      ? `It redirects to a web page, ${shorten(page.url, SHOWN_URL)}`
      : "It gives a web page, not a feed";
  return named
    ? `${found}, which names the feed ${shorten(named.url, SHOWN_URL)}. If that is the one, change the address to it.`
    : `${found}: the site may have closed, want a sign-in, or be blocking automated readers.`;
}
