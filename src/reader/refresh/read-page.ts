// What can be learnt from a web page that came in place of a feed. It brings the HTML parser, so import it late.

import { decodePage } from "../../formats/decode.js";
import { discoverFeeds, feedLinksInBody, refreshTarget, usualFeedUrls } from "../../formats/discover.js";
import { FeedError } from "../../formats/errors.js";
import { knownSiteFeeds } from "../../formats/known-sites.js";
import { LIMITS } from "../../http/limits.js";
import type { HttpResponse } from "../../http/types.js";
import { onwardUrl } from "../../http/url.js";
import { shorten } from "../../lifecycle/items.js";
import { CHALLENGED, isChallenge } from "./read-response.js";

const SHOWN_URL = 300;
const BODY_LINKS = 4;
/** The bytes of a page that each failed poll may read. */
const GLANCE = 65_536;

/** A page names its feeds in its head. */
const startOf = ({ body }: HttpResponse) => body.subarray(0, 2 * LIMITS.largeBody);

/** The page with a copy of its start, so that the rest can be freed. */
export const pageStart = (page: HttpResponse): HttpResponse => ({ ...page, body: Buffer.from(startOf(page)) });

/** What `read` finds in a page. A page in a retired encoding has nothing. */
export function foundIn<Found>(page: HttpResponse, read: (html: string) => Found[]): Found[] {
  try {
    return read(decodePage(startOf(page), page.headers["content-type"]));
  } catch (error) {
    if (error instanceof FeedError) return [];
    throw error;
  }
}

export const feedsNamedBy = (page: HttpResponse) => foundIn(page, (html) => discoverFeeds(html, { url: page.url }));

/** Where an address that gave no feed may have one. A well-known site has its feeds even if it refuses its page. */
export function feedsToTry(url: string, page?: HttpResponse) {
  const known = page ? foundIn(page, (html) => knownSiteFeeds(page.url, html)) : [];
  const listed = [...(page ? feedsNamedBy(page) : []), ...(known.length > 0 ? known : knownSiteFeeds(url))];
  const named = new Map<string, { url: string; title?: string }>();
  for (const { url: address, title } of listed) {
    const onward = onwardUrl(address);
    if (onward && !named.has(onward)) named.set(onward, { url: onward, title });
  }
  const inBody = page ? foundIn(page, (html) => feedLinksInBody(html, page)).slice(0, BODY_LINKS) : [];
  const guessed = new Set(page && [...inBody.map((link) => link.url), ...usualFeedUrls(page.url)]);
  return { named: [...named.values()], guessed: [...guessed].filter((guess) => !named.has(guess)) };
}

/** Where a page that names no feed forwards its visitors, by `<meta http-equiv="refresh">`. */
export const forwardOf = (page: HttpResponse): string | undefined =>
  feedsNamedBy(page).length > 0 ? undefined : foundIn(page, (html) => [refreshTarget(html, page.url)])[0];

export function whyNoFeed(error: FeedError, page: HttpResponse): string {
  if (error.code !== "html-page") return error.message.replace(/\.?$/, ".");
  if (isChallenge(page)) return CHALLENGED;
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
