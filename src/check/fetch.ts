// Gets the feed that an address leads to, as a reader would: through HTTP and XML-level redirects, and from a page.
import { GodwitError } from "../errors.js";
import { discoverFeeds } from "../formats/discover.js";
import type { Feed } from "../formats/model.js";
import { LIMITS } from "../http/limits.js";
import type { HttpClient, HttpResponse, HttpResult, RequestOptions } from "../http/types.js";
import { onwardUrl, parseAddress } from "../http/url.js";
import { type Document, readDocument } from "./document.js";
import { shown } from "./finding.js";

export interface FetchOptions {
  /** Lets it reach private and loopback addresses. Never for a URL from someone you do not trust. */
  allowPrivate?: boolean;
  /** Called where the URL gives a web page, with the address of the feed that is used in its place. */
  onPage?: (feedUrl: string) => void;
}

export type Requester = Pick<HttpClient, "request">;

export interface Fetched {
  /** The address as given, or the one that the page there names. */
  start: string;
  hops: { to: string; permanent: boolean }[];
  /** What further requests go with. */
  request: RequestOptions;
  result: HttpResult;
  /** Only of an answer with the status 200. */
  document?: Document;
}

export async function withClient<Result>(work: (client: HttpClient) => Promise<Result>): Promise<Result> {
  const client = (await import("../http/client.js")).createHttpClient();
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}

/** Where a document points to, as a URL that may be asked for. */
export const target = (location: string | undefined, base: string): string | undefined =>
  location ? onwardUrl(URL.parse(location, base)?.href ?? "") : undefined;

export const isOk = (result: HttpResult): result is HttpResponse => result.kind === "response" && result.status === 200;

export async function followRedirects(client: Requester, start: string, given: RequestOptions): Promise<Fetched> {
  const request = { ...given };
  const hops: Fetched["hops"] = [];
  for (let url = start; ; ) {
    const result = await client.request(url, request);
    // A public feed must not lead on to a private address by a redirect in its body either.
    request.allowPrivate = result.allowPrivate;
    hops.push(...result.redirects.map(({ to, status }) => ({ to, permanent: status === 301 || status === 308 })));
    if (!isOk(result)) return { start, hops, request, result };
    const document = readDocument(result.body, { url: result.url, contentType: result.headers["content-type"] });
    const next = document.kind === "redirect" ? target(document.location, result.url) : undefined;
    if (!next) return { start, hops, request, result, document };
    if (hops.length >= LIMITS.hops || next === start || hops.some(({ to }) => to === next)) {
      const message = "The redirects go round in a loop, or on too long";
      return { start, hops: [], request, result: { ...result, kind: "failure", code: "bad-redirect", message } };
    }
    hops.push({ to: next, permanent: true });
    url = next;
  }
}

/** Of a page's feeds, the first is taken, and those of comments come last. */
export async function fetchDocument(client: Requester, typed: string, options: FetchOptions): Promise<Fetched> {
  const { url, credentials } = parseAddress(typed);
  const fetched = await followRedirects(client, url, { allowPrivate: options.allowPrivate === true, credentials });
  const { result, document, request } = fetched;
  if (!isOk(result) || document?.kind !== "unreadable") return fetched;
  const [named] = discoverFeeds(result.body, { url: result.url, contentType: result.headers["content-type"] });
  const feedUrl = target(named?.url, result.url);
  if (!feedUrl) return fetched;
  options.onPage?.(shown(feedUrl));
  return followRedirects(client, feedUrl, request);
}

/** The feed at an address, with its unknown elements and its text. Throws a `GodwitError` where there is none. */
export const fetchWholeFeed = async (url: string, options: FetchOptions) =>
  feedIn(await withClient((client) => fetchDocument(client, url, options)));

/** Throws a `GodwitError` that says why, where what was fetched is no feed. */
export function feedIn({ result, document }: Fetched): { feed: Feed; text: string } {
  if (document?.kind === "feed") return document;
  const noFeed = (code: string, why: string) => new GodwitError(code, `No feed at ${shown(result.url)}: ${why}`);
  if (result.kind === "failure") throw noFeed(result.code, `${result.message}.`);
  if (!document) throw noFeed(`http-${result.status}`, `The server answers HTTP ${result.status}.`);
  if (document.kind === "redirect") throw noFeed("ended", "Its publisher says that it is gone.");
  throw noFeed(document.error.code === "html-page" ? "no-feed" : document.error.code, document.error.message);
}
