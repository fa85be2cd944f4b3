import { Parser } from "htmlparser2";
import { withoutControls } from "./characters.js";
import { decodeText } from "./decode.js";
import { splitAtDepthLimit } from "./html-depth.js";
import { baseFrom, isWebUrl } from "./urls.js";
import { compact } from "./values.js";

/** A feed that a web page names. */
export interface DiscoveredFeed {
  url: string;
  title?: string;
  /** Its media type, as the page gives it. */
  type?: string;
}

const FEED_TYPE = /^(?:application|text)\/(?:x[.-])?(?:(?:rss|atom|rdf)(?:\+xml)?|feed\+json)$/;
const VAGUE_TYPE = /^(?:application|text)\/(?:xml|json)$/;
const FEED_WORD = /rss|atom|feed/i;
const FEED_PATH =
  /(?:\/(?:feed|rss2?|atom)\/?|\.(?:rss|atom)|\/(?:feed|rss2?|atom|index)\.xml|\/feed\.json|[?&]feed=(?:rss2?|atom))$/i;
const COMMENTS =
  /\bcomments?[ /_-](?:feed|rss|atom|default|on\b|for\b)|[=/]comments\b|^comments$|kommentar|commentaires|comentarios/i;

/**
 * The feeds that a web page names in its `link` elements, in page order but with feeds of comments last. Where it
 * names none, its ordinary links that look like feeds.
 */
export function discoverFeeds(
  html: Uint8Array | string,
  { url, contentType }: { url: string; contentType?: string | undefined },
): DiscoveredFeed[] {
  const declared: DiscoveredFeed[] = [];
  const linked: DiscoveredFeed[] = [];
  let base: string | undefined;
  const parser = new Parser({
    onopentag(name, attributes) {
      const href = attributes.href?.trim();
      if (!href) return;
      if (name === "base") base ??= href;
      if (name !== "link" && name !== "a") return;
      const type = attributes.type?.split(";")[0]?.trim().toLowerCase() || undefined;
      const title = withoutControls(attributes.title ?? "").trim() || undefined;
      const rels = attributes.rel?.toLowerCase().split(/\s+/) ?? [];
      const feed = compact({
        url: href.replace(/^feed:(?:\/\/|(?=http))/i, (scheme) => (scheme.length > 5 ? "//" : "")),
        title,
        type,
      });
      if (name === "link" && isFeedLink(feed, rels)) declared.push(feed);
      else if (name === "a" && (FEED_TYPE.test(type ?? "") || FEED_PATH.test(href))) linked.push(feed);
    },
  });
  parser.end(splitAtDepthLimit(decodeText(html, contentType))[0]);

  const page = URL.parse(baseFrom(url) ?? "")?.href;
  const baseUrl = URL.parse(base ?? "", page)?.href ?? page;
  const found = new Map<string, DiscoveredFeed>();
  for (const feed of declared.length > 0 ? declared : linked) {
    const address = URL.parse(feed.url, baseUrl)?.href;
    if (address && isWebUrl(address) && !found.has(address)) found.set(address, { ...feed, url: address });
  }
  const isComments = (feed: DiscoveredFeed) => Number(COMMENTS.test(feed.title ?? "") || COMMENTS.test(feed.url));
  return [...found.values()].sort((a, b) => isComments(a) - isComments(b));
}

function isFeedLink({ url, title = "", type = "" }: DiscoveredFeed, rels: string[]): boolean {
  if (rels.includes("feed")) return type !== "text/html";
  if (rels.length > 0 && !rels.includes("alternate")) return false;
  // WordPress names its REST API as an alternate of type JSON.
  if (VAGUE_TYPE.test(type)) return FEED_WORD.test(title + url) && !url.includes("/wp-json/");
  return type ? FEED_TYPE.test(type) : rels.length > 0 && FEED_PATH.test(url);
}

const REFRESH = /^\s*(?=[\d.])(\d*)[\d.]*(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;
/** A longer wait is a session's timeout or a slide show, not a redirect. */
const LONGEST_REFRESH_SECONDS = 60;

/** Where a page's `<meta http-equiv="refresh">` leads within a minute, if that is another web address. */
export function refreshTarget(html: Uint8Array | string, url: string): string | undefined {
  let base: string | undefined;
  let content: string | undefined;
  const parser = new Parser({
    onopentag(name, attributes) {
      if (name === "base") base ??= attributes.href;
      if (name !== "meta" || attributes["http-equiv"]?.trim().toLowerCase() !== "refresh") return;
      content = attributes.content;
      if (content) parser.pause();
    },
  });
  parser.write(splitAtDepthLimit(decodeText(html))[0]);

  const [, seconds, ...spellings] = REFRESH.exec(content?.replace(/\s+/g, " ") ?? "") ?? [];
  const written = spellings.join("").trim();
  if (!written || Number(seconds) > LONGEST_REFRESH_SECONDS) return undefined;
  const page = URL.parse(baseFrom(url) ?? "")?.href;
  const target = URL.parse(written, URL.parse(base ?? "", page)?.href ?? page)?.href;
  return target && isWebUrl(target) && target.split("#")[0] !== page?.split("#")[0] ? target : undefined;
}
