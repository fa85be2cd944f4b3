// What can be learnt from a web page that came in place of a feed. It brings the HTML parser, so import it late.
import { decodeText } from "../../formats/decode.js";
import { discoverFeeds, refreshTarget } from "../../formats/discover.js";
import { FeedError } from "../../formats/errors.js";
import { LIMITS } from "../../http/limits.js";
import type { HttpResponse } from "../../http/types.js";
import { shorten } from "../../lifecycle/items.js";
import { isChallenge } from "./read-response.js";

const SHOWN_URL = 300;
/** The bytes of a page that each failed poll may read. */
const GLANCE = 65_536;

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

/** Where a page that names no feed forwards its visitors, by `<meta http-equiv="refresh">`. */
export const forwardOf = (page: HttpResponse): string | undefined =>
  feedsNamedBy(page).length > 0 ? undefined : foundIn(page, (html) => [refreshTarget(html, page.url)])[0];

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
