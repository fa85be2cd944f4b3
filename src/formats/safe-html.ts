// First, as Node 20 cannot let sanitize-html require a module that is imported but has yet to run.
import "htmlparser2";
import sanitizeHtml, { type Attributes, type Tag } from "sanitize-html";
import { withoutControls } from "./characters.js";
import { escapeHtml } from "./escape.js";
import { splitAtDepthLimit } from "./html-depth.js";
import { htmlToText } from "./html-line.js";
import { baseFrom, isWebUrl, Resolver } from "./urls.js";
import { collect, compact } from "./values.js";

export interface SafeHtmlOptions {
  /** What relative URLs resolve against. Without it they are dropped. */
  baseUrl?: string | undefined;
  /** Gives the address to load an image from, such as a proxy's. An empty string drops the image. */
  rewriteImage?: ((absoluteUrl: string) => string) | undefined;
}

const TAGS =
  `a abbr address article aside audio b bdi bdo blockquote br caption cite code col colgroup dd del details dfn
  div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li mark ol p picture pre q rp rt ruby s
  samp section small source span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var video wbr
  math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup
  mtable mtd mtext mtr munder munderover semantics`.split(/\s+/);
const PLAYER = ["src", "controls", "preload"];
const ATTRIBUTES = {
  "*": ["id", "title", "lang", "dir"],
  a: ["href", "rel", "target", "data-embed"],
  img: ["src", "srcset", "sizes", "alt", "width", "height", "loading", "referrerpolicy"],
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
};
/** Elements that go with their content. */
const DROPPED = [
  "script",
  "style",
  "textarea",
  "option",
  "title",
  "template",
  "xmp",
  "annotation",
  "annotation-xml",
  "svg",
];
const LINK_SCHEMES = ["http", "https", "mailto", "tel", "ftp", "magnet", "gemini", "xmpp"];
const INLINE_IMAGE = /^data:image\/(?:png|gif|jpeg|webp|avif);base64,/i;
const TRACKER =
  /^https?:\/\/(?:feeds\.feedburner\.com\/~(?:r|ff)\/|(?:pixel|stats)\.(?:wp|wordpress)\.com\/|medium\.com\/_\/stat|www\.google-analytics\.com\/|pixel\.quantserve\.com\/|feedpress\.me\/link\/.*\.gif|www\.facebook\.com\/tr\b)/i;
/** Keeps a publisher's ids apart from those of the page around the entry. */
const ID_PREFIX = "entry-";
const EXTERNAL = { rel: "noopener noreferrer", target: "_blank" };
// An unwanted element is stripped of its attributes and then cut from the result: sanitize-html misnames a later
// end tag when an element is renamed to one that is not allowed, and its filter copies the whole result each time.
const EMPTIED = /<(?:img|source) \/>|<a><\/a>/g;
// An embed gets its label afterwards too, since sanitize-html repeats a given text for each piece of fallback content.
const UNLABELLED_EMBED = /(<a (?:title="([^"]+)" )?href="([^"]+)"[^<>]* data-embed="">)<\/a>/g;

/**
 * Makes a publisher's HTML safe to put in a page. Nothing in the result runs code, and nothing but images loads
 * before a click: a frame or plug-in becomes a link with the attribute `data-embed`.
 *
 * @example
 * const html = toSafeHtml(entry.content ?? entry.summary ?? "", { baseUrl: entry.baseUrl });
 */
export function toSafeHtml(html: string, { baseUrl, rewriteImage }: SafeHtmlOptions = {}): string {
  const base = URL.parse(baseFrom(baseUrl) ?? "")?.href;
  const urls = new Resolver(html.length);
  const absolute = (url: string | undefined) =>
    URL.parse(urls.resolve(url, base ?? (url?.startsWith("//") ? "https://host" : undefined)) ?? "")?.href;
  const webUrl = (url: string | undefined) => {
    const address = absolute(url);
    return address && isWebUrl(address) ? address : undefined;
  };
  const imageUrl = (url: string | undefined) => {
    if (url && INLINE_IMAGE.test(url)) return url;
    const address = webUrl(url);
    if (!address || TRACKER.test(address)) return undefined;
    return (rewriteImage ? rewriteImage(address) : address) || undefined;
  };
  const imageSet = (srcset: string | undefined) =>
    collect(
      [...(srcset ?? "").matchAll(/([^\s,]\S*?)(?:,(?=\s|$)|\s+([\d.]+[wx])\s*(?:,|$)|(?=\s|$))/g)],
      ([, url, size]) => {
        const address = url?.startsWith("data:") ? undefined : imageUrl(url);
        return address && (size ? `${address} ${size}` : address);
      },
    ).join(", ") || undefined;

  const [shallow, rest] = splitAtDepthLimit(withoutControls(html));
  const localId = (id: string) => (id.startsWith(ID_PREFIX) ? id : ID_PREFIX + id);
  let players = 0;
  let ids: Set<string> | undefined;
  const hasTarget = (id: string) => {
    ids ??= new Set(shallow.match(/(?<=\s(?:id|name)=["']?)[^\s"'>]+/gi));
    return ids.has(id);
  };

  function link({ href = "", title, id, name, "data-embed": embed }: Attributes): Partial<Attributes> {
    const own = { title, id: id ?? name };
    const url = absolute(href);
    // A footnote's link is written as a fragment, or as the entry's own address with one.
    const [page, fragment] = href.startsWith("#") ? [base, href.slice(1)] : (url?.split("#") ?? []);
    if (fragment && page === base && hasTarget(fragment)) return { ...own, href: `#${localId(fragment)}` };
    if (!url || !LINK_SCHEMES.includes(url.slice(0, url.indexOf(":")))) return own;
    return { ...own, href: url, ...EXTERNAL, "data-embed": embed !== undefined && isWebUrl(url) ? "" : undefined };
  }

  function image(attribs: Attributes): Partial<Attributes> | undefined {
    if (isPixel(attribs)) return undefined;
    const lazy =
      attribs["data-src"] ?? attribs["data-lazy-src"] ?? attribs["data-original"] ?? attribs["data-orig-src"];
    const src = imageUrl(lazy) ?? imageUrl(attribs.src);
    const srcset = imageSet(attribs["data-srcset"] ?? attribs["data-lazy-srcset"] ?? attribs.srcset);
    return src || srcset ? { ...attribs, src, srcset, loading: "lazy", referrerpolicy: "no-referrer" } : undefined;
  }

  function transform(tagName: string, attribs: Attributes): Tag {
    let changed: Partial<Attributes> | undefined = attribs;
    if (tagName === "a") changed = link(attribs);
    else if (tagName === "img") changed = image(attribs);
    else if (tagName === "source") {
      const src = players > 0 ? webUrl(attribs.src ?? attribs["data-src"]) : undefined;
      const srcset = imageSet(attribs["data-srcset"] ?? attribs.srcset);
      changed = src || srcset ? { ...attribs, src, srcset } : undefined;
    } else if (tagName === "audio" || tagName === "video") {
      changed = {
        ...attribs,
        src: webUrl(attribs.src),
        poster: imageUrl(attribs.poster),
        controls: "",
        preload: "none",
      };
    }
    if (!changed) return { tagName, attribs: {} };
    if (changed.id) changed.id = localId(changed.id);
    return { tagName, attribs: compact(changed) as Attributes };
  }

  function embed(_tagName: string, attribs: Attributes): Tag {
    const href = isPixel(attribs) ? undefined : (webUrl(attribs["data-src"]) ?? webUrl(attribs.src));
    if (!href) return { tagName: "a", attribs: {}, text: "" };
    return { tagName: "a", attribs: { href, title: attribs.title?.trim() ?? "", "data-embed": "" }, text: "" };
  }

  const options = {
    allowedTags: TAGS,
    allowedAttributes: ATTRIBUTES,
    allowedSchemes: LINK_SCHEMES,
    allowedSchemesByTag: { img: ["http", "https", "data"], video: ["http", "https", "data"] },
    allowedEmptyAttributes: ["alt", "data-embed", "controls", "loop", "muted", "playsinline", "open", "reversed"],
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
  const safe = sanitizeHtml(shallow, options)
    .replace(EMPTIED, "")
    .replace(UNLABELLED_EMBED, (_, tag, title, href) => `${tag}${title ?? href}</a>`);
  return rest ? `${safe}<p>${escapeHtml(htmlToText(rest))}</p>` : safe;
}

/** Whether an element is too small or too hidden to be there for the reader. */
function isPixel({ width = "", height = "", style = "" }: Attributes): boolean {
  if (/display\s*:\s*none|visibility\s*:\s*hidden/i.test(style)) return true;
  const isTiny = (size: string) => /^[01](?:px)?$/.test(size.trim());
  const styled = (name: string) => style.match(new RegExp(`(?:^|[;\\s])${name}\\s*:\\s*(\\w+)`))?.[1] ?? "";
  const sizes = style ? [width || styled("width"), height || styled("height")] : [width, height];
  return sizes.some(isTiny) && sizes.every((size) => !size || isTiny(size));
}
