import { DAY, MINUTE, SECOND } from "../duration.js";
import { GodwitError } from "../errors.js";
import { completeFeed, newestDate } from "../formats/write/complete.js";
import { writeDocument } from "../formats/write/feed.js";
import type { FeedFormat, FeedInput } from "../formats/write/input.js";
import { writeRedirect } from "../formats/write/redirect.js";
import { webAddress } from "../formats/write/values.js";
import { respond, weightsOf } from "./body.js";
import { versionOf } from "./etag.js";
import { type FeedState, inState, stateAt } from "./state.js";

export interface ServeOptions {
  /** Not needed once the feed has moved or is deleted. What the format requires beyond it gets a default. */
  feed?: FeedInput;
  format: FeedFormat;
  /** Live unless given. */
  state?: FeedState;
  /** When anything last changed, a removal or the finish included: see `nextModified`. `feed.updated` unless given. */
  modified?: Date;
  /** Seconds for which a live feed may be cached. The feed's `ttl` unless given, else 5 minutes. */
  maxAge?: number;
  /** `false` where the platform compresses by itself. */
  compress?: boolean;
  now?: Date;
}

/** The media type to serve each format with. */
export const MEDIA_TYPES: Record<FeedFormat, string> = {
  "rss-0.91": "application/rss+xml",
  "rss-0.92": "application/rss+xml",
  "rss-1.0": "application/rdf+xml",
  "rss-2.0": "application/rss+xml",
  "atom-0.3": "application/atom+xml",
  "atom-1.0": "application/atom+xml",
  "json-1.1": "application/feed+json",
};

const LIVE_LIFETIME = 5 * MINUTE;
const FINISHED_LIFETIME = 30 * DAY;
/** Browsers keep an unlimited 301 for ever, and a mistyped location could never be mended. */
const REDIRECT_LIFETIME = DAY;
/** Readers send one tag. Comparing every tag of a long list would only be work. */
const MOST_DELTA_BASES = 4;

/**
 * Answers a request for a feed: 200, 304, 226 for `A-IM: feed`, 301 once it has moved, 410 once it is deleted.
 * @example app.get("/news.atom", (c) => serveFeed(c.req.raw, { feed, format: "atom-1.0" }));
 */
export async function serveFeed(request: Request, options: ServeOptions): Promise<Response> {
  const { format, now = new Date(), compress = true } = options;
  if (request.method !== "GET" && request.method !== "HEAD") {
    return new Response(null, { status: 405, headers: { allow: "GET, HEAD" } });
  }
  const state = stateAt(options.state ?? { status: "live" }, now);
  if (state.status === "moved") return departed(request, webAddress(state.location, "A feed's new location"));
  if (state.status === "deleted") return departed(request);
  if (!options.feed)
    throw new GodwitError("missing-field", `A ${state.status} feed cannot be served without options.feed.`);

  const feed = completeFeed(inState(options.feed, state), format, {
    // Without its query, which may hold a subscriber's secret.
    url: request.url.split("?")[0],
    updated: options.modified,
  });
  const document = writeDocument(feed, format);
  const version = versionOf(document.text, document.entries);
  const modified = lastChange(options, state, now);

  const headers = new Headers({ etag: `W/"${version.tag}"`, vary: "Accept-Encoding" });
  headers.set("cache-control", cacheControl(lifetime(options, state, now)));
  if (modified) headers.set("last-modified", lastModified(modified, now));
  if (state.sunset) headers.set("sunset", state.sunset.toUTCString());
  if (feed.hubs?.length) {
    for (const hub of feed.hubs) headers.append("link", `<${webAddress(hub, "A hub")}>; rel="hub"`);
    if (feed.selfUrl) headers.append("link", `<${webAddress(feed.selfUrl, "feed.selfUrl")}>; rel="self"`);
  }

  const ifNoneMatch = request.headers.get("if-none-match");
  const tags = ifNoneMatch?.split(",").map((tag) => tag.trim().replace(/^W\/|"/g, "")) ?? [];
  const unchanged = ifNoneMatch
    ? tags.includes(version.tag) || ifNoneMatch === "*"
    : modified && httpDate(request.headers.get("if-modified-since")) >= modified.getTime();
  if (unchanged) return new Response(null, { status: 304, headers });

  headers.set("content-type", `${MEDIA_TYPES[format]}; charset=utf-8`);
  // A reader takes what a complete feed (RFC 5005) leaves out for removed.
  if (request.method === "GET" && weightsOf(request.headers.get("a-im")).get("feed") && !feed.paging?.complete) {
    for (const base of tags.slice(0, MOST_DELTA_BASES)) {
      const known = version.knownTo(base);
      if (!known.includes(true) || !known.includes(false)) continue;
      headers.set("im", "feed");
      headers.set("cache-control", "no-store, im");
      if (tags.length > 1) headers.set("delta-base", `W/"${base}"`);
      const entries = feed.entries?.filter((_, index) => known[index] === false);
      return respond(request, writeDocument({ ...feed, entries }, format).text, { status: 226, headers, compress });
    }
  }
  return respond(request, document.text, { status: 200, headers, compress });
}

/** The body repeats the status, for readers that look only at one of the two. */
function departed(request: Request, location?: string): Promise<Response> {
  const headers = new Headers({ "content-type": "application/xml; charset=utf-8" });
  headers.set("cache-control", cacheControl(location ? REDIRECT_LIFETIME : FINISHED_LIFETIME));
  if (location) headers.set("location", location);
  return respond(request, writeRedirect(location), { status: location ? 301 : 410, headers, compress: false });
}

const cacheControl = (ms: number) => `max-age=${Math.max(0, Math.floor(ms / SECOND))}`;

type OpenState = Extract<FeedState, { status: "live" | "finished" }>;

function lifetime({ feed, maxAge }: ServeOptions, state: OpenState, now: Date): number {
  const live = maxAge != null ? maxAge * SECOND : feed?.ttl ? feed.ttl * MINUTE : LIVE_LIFETIME;
  const untilSunset = state.sunset ? state.sunset.getTime() - now.getTime() : Number.POSITIVE_INFINITY;
  return Math.min(state.status === "finished" ? FINISHED_LIFETIME : live, untilSunset);
}

/** Entries' dates alone would miss a removal, a back-dated post and the finish. No date is better than a stale one. */
function lastChange({ feed, modified }: ServeOptions, state: OpenState, now: Date): Date | undefined {
  const since = state.status === "finished" ? state.since : undefined;
  if (modified) return newestDate([modified, since]);
  if (!feed?.updated || (state.status === "finished" && !since)) return undefined;
  const dates = feed.entries?.flatMap((entry) => [entry.published, entry.updated]) ?? [];
  return newestDate([feed.updated, since, ...dates.filter((date) => date && date <= now)]);
}

/**
 * The change's time, rounded up, but never ahead of the clock. While its second lasts, another change may follow;
 * the date given out meanwhile is before both, and so earns no 304.
 */
function lastModified(modified: Date, now: Date): string {
  return new Date(Math.min(Math.ceil(modified.getTime() / SECOND) * SECOND, now.getTime())).toUTCString();
}

/** NaN unless it has one of HTTP's three forms. The oldest does not say that it is in GMT. */
const httpDate = (text: string | null): number =>
  text && /^[A-Z][a-z]{2}.* \d\d:\d\d:\d\d /.test(text) ? Date.parse(text.replace(/( GMT)?$/, " GMT")) : Number.NaN;
