import { withoutControls } from "./characters.js";
import { decodePage } from "./decode.js";
import { walkHtml } from "./html-depth.js";
import { oneLine } from "./html-line.js";
import { baseFrom, isWebUrl } from "./urls.js";
import { compact } from "./values.js";

export interface PageOptions {
  /** The address that the page came from, after redirects. */
  url: string;
  /** The `Content-Type` header, for a page that is given as bytes. */
  contentType?: string | undefined;
}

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
export function discoverFeeds(html: Uint8Array | string, { url, contentType }: PageOptions): DiscoveredFeed[] {
  const declared: DiscoveredFeed[] = [];
  const linked: DiscoveredFeed[] = [];
  let base: string | undefined;
  walkHtml(decodePage(html, contentType), {
    onopentag(name, attributes) {
      const href = attributes.href?.trim();
      if (!href) return;
      if (name === "base") base ??= href;
      if (name !== "link" && name !== "a") return;
      const type = attributes.type?.split(";")[0]?.trim().toLowerCase() || undefined;
      const title = withoutControls(attributes.title ?? "").trim() || undefined;
      const rels = attributes.rel?.toLowerCase().split(/\s+/) ?? [];
      const feed = compact({ url: withoutFeedScheme(href), title, type });
      if (name === "link" && isFeedLink(feed, rels)) declared.push(feed);
      else if (name === "a" && (FEED_TYPE.test(type ?? "") || FEED_PATH.test(href))) linked.push(feed);
    },
  });

  return resolveFeeds(declared.length > 0 ? declared : linked, baseOf(url, base));
}

const withoutFeedScheme = (href: string): string =>
  href.replace(/^feed:(?:\/\/|(?=http))/i, (scheme) => (scheme.length > 5 ? "//" : ""));

function baseOf(url: string, base?: string): string | undefined {
  const page = URL.parse(baseFrom(url) ?? "")?.href;
  return baseFrom(URL.parse(base ?? "", page)?.href) ?? page;
}

/** Each feed once, at its whole address, with feeds of comments last. */
function resolveFeeds(feeds: DiscoveredFeed[], baseUrl: string | undefined): DiscoveredFeed[] {
  const found = new Map<string, DiscoveredFeed>();
  for (const feed of feeds) {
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

const FEED_LABEL = /\b(?:rss|atom|(?:json|web|news)? ?feeds?)\b/i;
const FEED_IN_ADDRESS = /(?:^|[/.?&=_-])(?:rss2?|atom|feeds?|feedburner)(?:[/.?&=_-]|$)/i;
/** A button that hands the feed's address to a reader or a validator. */
const PASSES_ADDRESS = /(?:=|\/)https?(?::|%3A)/i;
const MOST_BODY_FEEDS = 10;

/**
 * The links in a page's body that may lead to feeds, likeliest first. It guesses more freely than `discoverFeeds`, from
 * each link's address, words and icon, so some lead to pages about feeds.
 */
export function feedLinksInBody(html: Uint8Array | string, { url, contentType }: PageOptions): DiscoveredFeed[] {
  const links: { href: string; type: string; text: string; hints: string }[] = [];
  let open: (typeof links)[number] | undefined;
  let base: string | undefined;
  walkHtml(decodePage(html, contentType), {
    onopentag(name, { href = "", type = "", title, alt, src, class: classes, "aria-label": label }) {
      if (name === "base" && href) base ??= href;
      if (name === "a") {
        open = { href: href.trim(), type: type.toLowerCase(), text: "", hints: "" };
        if (/^[^#]/.test(open.href) && href.length <= 2048) links.push(open);
      }
      if (open && open.hints.length < 500) open.hints += ` ${[title, alt, label, classes, src?.slice(-40)].join(" ")}`;
    },
    ontext(text) {
      if (open && open.text.length < 500) open.text += text;
    },
    onclosetag(name) {
      if (name === "a") open = undefined;
    },
  });

  const baseUrl = baseOf(url, base);
  const host = URL.parse(url)?.host;
  const ranked = links.flatMap(({ href, type, text, hints }) => {
    const title = oneLine(withoutControls(text)).slice(0, 200);
    const isPlain = FEED_TYPE.test(type) || FEED_PATH.test(href) || /^feed:/i.test(href);
    // "Why I love RSS" is a post, at an address that says the same.
    const isLabelled = title.length <= 30 && FEED_LABEL.test(`${title} ${hints.replaceAll("_", " ")}`);
    const isHinted = FEED_IN_ADDRESS.test(href) && !/(?:-[^/-]+){2}\/?$/.test(href);
    const evidence = 3 * Number(isPlain) + 2 * Number(isLabelled) + Number(isHinted) + Number(/\.xml$/i.test(href));
    if (evidence < 2 || PASSES_ADDRESS.test(href)) return [];
    const feed = compact({ url: withoutFeedScheme(href), title: title || undefined });
    return { feed, rank: evidence + (URL.parse(feed.url, baseUrl)?.host === host ? 2 : 0) };
  });
  const feeds = ranked.sort((a, b) => b.rank - a.rank).map(({ feed }) => feed);
  return resolveFeeds(feeds, baseUrl).slice(0, MOST_BODY_FEEDS);
}

/** Where WordPress and Ghost, Jekyll, Hugo, Gatsby and Astro, and Hexo and Zola put their feeds. */
const USUAL_PATHS = ["feed/", "feed.xml", "index.xml", "rss.xml", "atom.xml"];

/** Where a page's feed is likely to be if nothing names it: in the page's folder, and then at the top of its site. */
export function usualFeedUrls(url: string): string[] {
  const page = URL.parse(baseOf(url) ?? "");
  if (!page || !isWebUrl(page.href)) return [];
  // "/blog" is a folder, and "/blog/index.html" is in one.
  const folder = page.pathname.replace(/\/[^/]*\.(?:html?|php|aspx?)$|\/$/i, "");
  return [...new Set([folder, ""])].flatMap((path) => USUAL_PATHS.map((name) => `${page.origin}${path}/${name}`));
}

const REFRESH = /^\s*(?=[\d.])(\d*)[\d.]*(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;
/** A longer wait is a session's timeout or a slide show, not a redirect. */
const LONGEST_REFRESH_SECONDS = 60;

/** Where a page's `<meta http-equiv="refresh">` leads within a minute, if that is another web address. */
export function refreshTarget(html: Uint8Array | string, url: string): string | undefined {
  let base: string | undefined;
  let content: string | undefined;
  walkHtml(decodePage(html), {
    onopentag(name, attributes) {
      if (content) return;
      if (name === "base") base ??= attributes.href;
      if (name === "meta" && attributes["http-equiv"]?.trim().toLowerCase() === "refresh") content = attributes.content;
    },
  });

  const [, seconds, ...spellings] = REFRESH.exec(content?.replace(/\s+/g, " ") ?? "") ?? [];
  const written = spellings.join("").trim();
  if (!written || Number(seconds) > LONGEST_REFRESH_SECONDS) return undefined;
  const page = baseOf(url);
  const target = URL.parse(written, baseOf(url, base))?.href;
  return target && isWebUrl(target) && target.split("#")[0] !== page?.split("#")[0] ? target : undefined;
}
