import { groupBy } from "../../groups.js";
import { bareLink } from "../../links.js";
import { withoutTracking } from "../tracking.js";
import { isWebUrl } from "../urls.js";
import { isMonthName } from "./dates.js";
import { type Box, holds, lengthOf, type Outline, textOf } from "./outline.js";

export interface Link {
  box: Box;
  url: URL;
  /** Equal for two spellings of one address. */
  key: string;
  /** False where it plainly leads to no post: to a tag, an author, the next page or the page itself. */
  mayBePost: boolean;
}

const MAX_LINKS = 50_000;
const LONGEST_URL = 2048;
const SESSION = /;jsessionid=[^/?#]*|(?<=[?&])phpsessid=\w*&|[?&]phpsessid=\w*/i;
const INDEX_PATH =
  /\/(?:tags?|categor(?:y|ies|ia|ie)|authors?|labels?|taxonomy\/term)(?:\/[^/]*|\.html)?$|\/(?:page\/?\d+|archives?)(?:\.html)?$|\.(?:jpe?g|png|gif|webp|svg|xml|rss|atom)$/i;
const MONTH_PATH = /\/((?:19|20)\d\d)(?:\/\d\d?)?$/;
const INDEX_QUERY = /^\?(?:paged?|tag|cat|category|author|m)=[^&]*$|[?&](?:share|replytocom)=/i;
const INDEX_REL = /\b(?:tag|category|author|next|prev|me|license)\b/i;
const MENU = /\b(?:nav|navbar|navigation|menu|submenu|breadcrumbs?|pagination|pager|toc|dropdown)\b/;
const MARGIN = /\b(?:footer|contentinfo|masthead)\b|^(?:site )?header\b/;
const SIDEBAR = /\b(?:sidebar|side|aside|complementary|related|popular|recommended|blogroll|comments)\b|^widget\b/;

/** An address without the parameters that differ from one visit to the next. */
export const steadyUrl = (url: URL): string => withoutTracking(url.href.replace(SESSION, ""));

/** The same for a page's links to one post: bare, and without tracking, an index file or "#more". */
export const postKey = (url: URL): string =>
  bareLink(steadyUrl(url))
    .replace(/\/index\.(?:html?|php)(?=$|[?#])/, "")
    .replace(/#(?:more(?:-\d+)?)?$/, "")
    .replace(/%[\da-f]{2}/g, (code) => code.toUpperCase());

export function webUrl(written: unknown, base?: string): URL | undefined {
  const url = typeof written === "string" && written.length <= LONGEST_URL ? URL.parse(written, base) : null;
  return url && isWebUrl(url.href) && url.href.length <= LONGEST_URL ? url : undefined;
}

/** A page's `links` by their boxes, and `linksTo` by their keys. */
export function findLinks(outline: Outline, page: URL, base: string) {
  const links = new Map<Box, Link>();
  const here = postKey(page).split("#")[0];
  for (const box of outline.boxes) {
    const { href, rel = "" } = box.element.attribs;
    const url = box.name === "a" && links.size < MAX_LINKS ? webUrl(href, base) : undefined;
    if (!url) continue;
    const key = postKey(url);
    const isUpwards = `${here}/`.startsWith(`${key.split("#")[0]}/`);
    const mayBePost = !isUpwards && !INDEX_REL.test(rel) && !isIndex(url, textOf(outline, box, 30));
    links.set(box, { box, url, key, mayBePost });
  }
  const linksTo = groupBy(links.values(), (link) => link.key);
  for (const link of links.values()) {
    // A section of a post, or its comments, beside the link to the post itself.
    const whole = link.key.replace(/#.*|\/comments$/, "");
    if (whole !== link.key && linksTo.has(whole)) link.mayBePost = false;
  }
  for (const box of outline.boxes) if (/^(?:li|td|dd|dt|h\d)$/.test(box.name)) keepOne(box, links, linksTo);
  return { links, linksTo };
}

/** Whether a link leads to another list of posts, or to a file that is no post. */
function isIndex({ pathname, search }: URL, text: string): boolean {
  const path = pathname.replace(/\/(?:index\.html)?$/, "");
  // A post may live at /2024/05/ too, but then its link says more than the month.
  const year = MONTH_PATH.exec(path)?.[1];
  if (year) return text.length <= 20 && (text.includes(year) || !/\p{L}{2}/u.test(text) || isMonthName(text));
  return INDEX_PATH.test(path) || INDEX_QUERY.test(search);
}

/** Of a few like links on one line, as in "Topic: Title [PDF]", the post is the longest that other lines lack. */
function keepOne(line: Box, links: Map<Box, Link>, linksTo: Map<string, Link[]>): void {
  if (line.children.some((child) => child.name === "br")) return;
  const few = line.children.flatMap((child) => links.get(child) ?? []).filter((link) => link.mayBePost);
  if (few.length > 6) return;
  const isCommon = (link: Link) => Number((linksTo.get(link.key)?.length ?? 0) > 2);
  const [post, ...others] = few.sort((a, b) => isCommon(a) - isCommon(b) || lengthOf(b.box) - lengthOf(a.box));
  for (const link of others) if (link.box.classes[0] === post?.box.classes[0]) link.mayBePost = false;
}

/** Gives each box its `region`. */
export function assignRegions({ boxes, text }: Outline): void {
  const main = boxes.find((box) => box.name === "main" || box.element.attribs.role === "main");
  for (const box of boxes) {
    const { name, words } = box;
    // A wrapper of the whole page may be named for what it also holds, as in "sidebar-layout".
    if (holds(box, main) || name === "body" || name === "html") continue;
    const outer = box.parent?.region ?? "content";
    const named = lengthOf(box) > text.length * 0.6 && box.headings > 1 ? "" : words;
    if (outer === "menu" || name === "nav" || MENU.test(named)) box.region = "menu";
    else if (outer !== "content") box.region = outer;
    else if (name === "footer" || (name === "header" && box.headings < 3) || MARGIN.test(named)) box.region = "margin";
    else if (name === "aside" || SIDEBAR.test(named)) box.region = "sidebar";
  }
}
