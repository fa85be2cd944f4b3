// First, as Node 20 cannot let sanitize-html require a module that is imported but has yet to run.
import "htmlparser2";
import { unescape as unescapeUrl } from "node:querystring";
import sanitizeHtml, { type Attributes, type Tag } from "sanitize-html";
import { bareLink } from "../links.js";
import { isEmoji, isPixel, isTracker, lazySource, sourceSet } from "./body/pictures.js";
import { DROPPED, isUntidy, tidy } from "./body/tidy.js";
import { withoutControls } from "./characters.js";
import { escapeHtml } from "./escape.js";
import { splitAtDepthLimit } from "./html-depth.js";
import { htmlToText } from "./html-line.js";
import { withoutTracking } from "./tracking.js";
import { baseFrom, isWebUrl, Resolver } from "./urls.js";
import { collect, compact } from "./values.js";

export interface SafeHtmlOptions {
  /** What relative URLs resolve against. Without it they are dropped. */
  baseUrl?: string | undefined;
  /** Gives the address to load an image from, such as a proxy's. An empty string drops the image. */
  rewriteImage?: ((absoluteUrl: string) => string) | undefined;
  /** The entry's own link, where that is not `baseUrl`. A link to a place on that page jumps within the entry. */
  url?: string | undefined;
  /** The entry's title, which helps to tell which way a short text runs. */
  title?: string | undefined;
}

const TAGS =
  `a abbr address article aside audio b bdi bdo blockquote br caption center cite code col colgroup dd del details dfn
  div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li mark ol p picture pre q rp rt ruby s
  samp section small source span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var video wbr
  math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup
  menclose mtable mtd mtext mtr munder munderover semantics`.split(/\s+/);
const PLAYER = ["src", "controls", "preload"];
const ATTRIBUTES = {
  "*": ["id", "title", "lang", "dir", "align"],
  a: ["href", "rel", "target", "data-embed"],
  img: ["src", "srcset", "sizes", "alt", "width", "height", "loading", "referrerpolicy", "data-emoji"],
  pre: ["data-wrap"],
  small: ["data-caption"],
  source: ["src", "srcset", "sizes", "type", "media"],
  audio: PLAYER,
  video: [...PLAYER, "poster", "width", "height", "loop", "muted", "playsinline"],
  td: ["colspan", "rowspan"],
  th: ["colspan", "rowspan", "scope"],
  col: ["span"],
  ol: ["start", "reversed", "type"],
  li: ["value"],
  time: ["datetime"],
  details: ["open"],
  math: ["display"],
  mi: ["mathvariant"],
  mo: ["stretchy", "fence", "separator", "lspace", "rspace"],
  mfrac: ["linethickness"],
  mover: ["accent"],
  mspace: ["width"],
  mstyle: ["displaystyle", "scriptlevel"],
};
const FLAGS = ["controls", "loop", "muted", "playsinline", "open", "reversed"];
const MAY_BE_EMPTY = [...FLAGS, "alt", "data-embed", "data-emoji", "data-caption", "data-wrap"];
const LINK_SCHEMES = ["http", "https", "mailto", "tel", "ftp", "magnet", "gemini", "xmpp"];
const INLINE_IMAGE = /^data:image\/(?:png|gif|jpeg|webp|avif);base64,/i;
/** Pixels, for apps that have no style for `data-emoji`. */
const EMOJI = { width: "20", height: "20", "data-emoji": "" };
/** One of a `srcset`: an address, and its width or density. */
const SIZE = /([^\s,]\S*?)(?:,(?=\s|$)|\s+([\d.]+[wx])\s*(?:,|$)|(?=\s|$))/g;
const MOST_SIZES = 20;
/** Keeps a publisher's ids apart from those of the page around the entry. */
const ID_PREFIX = "entry-";
// An unwanted element is stripped of its attributes and then cut from the result: sanitize-html misnames a later
// end tag when an element is renamed to one that is not allowed, and its filter copies the whole result each time.
const EMPTIED = /<(?:img|source) \/>|<a><\/a>/g;
// What a row of tracking pixels leaves behind.
const EMPTY_LINK = /<a href="[^"]*" rel="[^"]*" target="_blank"><\/a>/g;
const GAP = /<br \/>(?:\s*<br \/>){2,}/g;
// An embed gets its label afterwards too, since sanitize-html repeats a given text for each piece of fallback content.
const UNLABELLED_EMBED = /(<a (?:title="([^"]+)" )?href="([^"]+)"[^<>]* data-embed="">)<\/a>/g;

/**
 * Makes a publisher's HTML safe to put in a page. Nothing in the result runs code, and nothing but images loads
 * before a click: a frame or plug-in becomes a link with the attribute `data-embed`.
 *
 * @example
 * const html = toSafeHtml(entry.content ?? entry.summary ?? "", { baseUrl: entry.baseUrl });
 */
export function toSafeHtml(html: string, options: SafeHtmlOptions = {}): string {
  const [shallow, rest] = splitAtDepthLimit(withoutControls(html));
  const tidied = isUntidy(shallow) ? tidy(shallow, options.title) : { html: shallow };
  const safe = sanitise(tidied, options);
  return rest ? `${safe}<p>${escapeHtml(htmlToText(rest))}</p>` : safe;
}

function sanitise({ html, drawings }: { html: string; drawings?: Set<string> }, options: SafeHtmlOptions): string {
  const { baseUrl, rewriteImage, url: ownUrl } = options;
  const base = URL.parse(baseFrom(baseUrl) ?? "")?.href;
  const urls = new Resolver(html.length);
  const absolute = (url: string | undefined) =>
    URL.parse(urls.resolve(url, base ?? (url?.startsWith("//") ? "https://host" : undefined)) ?? "")?.href;
  const webUrl = (url: string | undefined) => {
    const address = absolute(url);
    return address && isWebUrl(address) ? address : undefined;
  };
  const imageUrl = (url: string | undefined) => {
    if (url && (INLINE_IMAGE.test(url) || drawings?.has(url))) return url;
    const address = webUrl(url);
    if (!address || isTracker(address)) return undefined;
    return (rewriteImage ? rewriteImage(address) : address) || undefined;
  };
  const imageSet = (srcset = "") => {
    const sizes = collect([...srcset.matchAll(SIZE)].slice(0, MOST_SIZES), ([, url, size]) => {
      const address = url?.startsWith("data:") ? undefined : imageUrl(url);
      return address && (size ? `${address} ${size}` : address);
    });
    return sizes.join(", ") || undefined;
  };

  const localId = (id: string) => (id.startsWith(ID_PREFIX) ? id : ID_PREFIX + id);
  let players = 0;
  let ids: Set<string> | undefined;
  const hasTarget = (id: string) => {
    ids ??= new Set(html.match(/(?<=\s(?:id|name)=["']?)[^\s"'>]+/gi));
    return ids.has(id);
  };

  let ownPages: string[] | undefined;
  const isOwnPage = (url: string | undefined) => {
    ownPages ??= [base, ownUrl].flatMap((page) => (page ? pageKey(page) : []));
    return !!url && ownPages.includes(pageKey(url));
  };

  function link({ href = "", title, id, name, "data-embed": embed }: Attributes): Partial<Attributes> {
    const own: Partial<Attributes> = { title, id: id ?? name };
    const url = absolute(href);
    // A footnote's link is written as a fragment, or as the entry's own address with one.
    const fragment = href.split("#")[1];
    const target = fragment && [fragment, unescapeUrl(fragment)].find(hasTarget);
    if (target && (href.startsWith("#") || isOwnPage(url))) own.href = `#${localId(target)}`;
    else if (url && LINK_SCHEMES.includes(url.slice(0, url.indexOf(":")))) {
      own.href = withoutTracking(url);
      own.rel = "noopener noreferrer";
      own.target = "_blank";
      if (embed !== undefined && isWebUrl(url)) own["data-embed"] = "";
    }
    return own;
  }

  function image(attribs: Attributes): Partial<Attributes> | undefined {
    const emoji = isEmoji(attribs) ? EMOJI : undefined;
    if (!emoji && isPixel(attribs)) return undefined;
    const srcset = imageSet(sourceSet(attribs));
    // Beside a set of sizes, a picture that is written into the tag only holds the place.
    const own = srcset && attribs.src?.startsWith("data:") ? undefined : attribs.src;
    const src = imageUrl(lazySource(attribs)) ?? imageUrl(own) ?? srcset?.split(", ").at(-1)?.split(" ")[0];
    return src ? { ...attribs, ...emoji, src, srcset, loading: "lazy", referrerpolicy: "no-referrer" } : undefined;
  }

  function transform(tagName: string, attribs: Attributes): Tag {
    let changed: Partial<Attributes> | undefined = attribs;
    if (tagName === "a") changed = link(attribs);
    else if (tagName === "img") changed = image(attribs);
    else if (tagName === "source") {
      const src = players > 0 ? webUrl(attribs.src ?? attribs["data-src"]) : undefined;
      const srcset = imageSet(sourceSet(attribs));
      changed = src || srcset ? { ...attribs, src, srcset } : undefined;
    } else if (tagName === "audio" || tagName === "video") {
      const [src, poster] = [webUrl(attribs.src), imageUrl(attribs.poster)];
      changed = { ...attribs, src, poster, controls: "", preload: "none" };
    }
    if (!changed) return { tagName, attribs: {} };
    // On a picture or a table it means floating, for which a narrow column has no room.
    if (changed.align && (tagName === "img" || tagName === "table" || !/^(?:center|right)$/i.test(changed.align)))
      changed.align = undefined;
    if (changed.id) changed.id = localId(changed.id);
    return { tagName, attribs: compact(changed) as Attributes };
  }

  function embed(_tagName: string, attribs: Attributes): Tag {
    const href = isPixel(attribs) ? undefined : (webUrl(attribs["data-src"]) ?? webUrl(attribs.src));
    if (!href) return { tagName: "a", attribs: {}, text: "" };
    return { tagName: "a", attribs: { href, title: attribs.title?.trim() ?? "", "data-embed": "" }, text: "" };
  }

  const rules = {
    allowedTags: TAGS,
    allowedAttributes: ATTRIBUTES,
    allowedSchemes: LINK_SCHEMES,
    allowedSchemesByTag: { img: ["http", "https", "data"], video: ["http", "https", "data"] },
    allowedEmptyAttributes: MAY_BE_EMPTY,
    nonTextTags: DROPPED,
    parseStyleAttributes: false,
    // Browsers stop nesting at 512, and the page around the entry needs some of that.
    nestingLimit: 200,
    transformTags: { iframe: embed, embed, "*": transform },
    selfClosing: ["br", "col", "hr", "img", "source", "wbr"],
    onOpenTag(name: string) {
      if (name === "audio" || name === "video") players++;
    },
    onCloseTag(name: string) {
      if (name === "audio" || name === "video") players--;
    },
  };
  const whole = sanitizeHtml(html, rules);
  let safe = whole.replace(EMPTIED, "");
  if (safe.length < whole.length) safe = safe.replace(EMPTY_LINK, "").replace(GAP, "<br /><br />");
  if (!safe.includes(' data-embed="">')) return safe;
  return safe.replace(UNLABELLED_EMBED, (_, tag, title, href) => `${tag}${title ?? href.split("?")[0]}</a>`);
}

/** The same for links to any part of one page. */
const pageKey = (url: string) => bareLink(withoutTracking(url).replace(/#.*/, ""));
