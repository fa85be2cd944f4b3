import { DATED_PATH, type Group, POST_WORD } from "./groups.js";
import type { Link } from "./links.js";
import { type Box, lengthOf, textOf, upFrom } from "./outline.js";
import type { Page } from "./page.js";
import type { LinkedPost } from "./posts.js";

/** One stream of posts: a main group, and those that show more of it in another layout. */
export type List = [Group, ...Group[]];

const MOST_GROUPS = 200;
const MOST_PARTS = 12;

/** The page's lists, best first. `groups` come best first too. */
export function findLists(groups: Group[], most: number): List[] {
  const lists: List[] = [];
  const seen: Set<string>[] = [];
  const rest = groups.slice(0, MOST_GROUPS);
  for (const main of rest) {
    if (lists.length === most) break;
    if (seen.some((keys) => main.posts.every((post) => keys.has(post.link.key)))) continue;
    const list: List = [main];
    const keys = new Set(main.posts.map((post) => post.link.key));
    const shapes = new Set(main.posts.map((post) => shapeOf(post.link)));
    const items = new Set(main.posts.map((post) => post.item));
    for (const other of rest) {
      const fresh = other.posts.filter((post) => !keys.has(post.link.key));
      if (fresh.length === 0 || list.length === MOST_PARTS || fresh.some((post) => isWithin(post, items))) continue;
      const sameShape = fresh.filter((post) => shapes.has(shapeOf(post.link))).length / fresh.length;
      if (!continues(main, other, fresh.length, sameShape)) continue;
      list.push(other);
      for (const post of fresh) keys.add(post.link.key);
      for (const post of fresh) items.add(post.item);
    }
    lists.push(list);
    seen.push(keys);
  }
  return lists;
}

const isWithin = ({ link }: LinkedPost, items: Set<Box>) => upFrom(link.box, 16).some((box) => items.has(box));

/** An address with its last part and its numbers left open, as in "example.org/blog/0/*". All with a date are alike. */
function shapeOf({ url: { host, pathname } }: Link): string {
  if (DATED_PATH.test(pathname)) return `${host} dated`;
  const path = pathname.replace(/\/(?:index\.html)?$/, "");
  return host + path.replace(/\/[^/]*$/, "/*").replace(/\d+/g, "0");
}

/**
 * Whether a group is a featured post or a further section of the main group's stream. `fresh` counts its posts that
 * the list lacks, and `sameShape` is the share of those with addresses like the list's.
 */
function continues(main: Group, other: Group, fresh: number, sameShape: number): boolean {
  const { dated, headed, prose, summary, local, slug, named } = other.signs;
  const isFeatured = other.posts.length === 1 && headed > 0 && summary + dated > 0 && other.region !== "menu";
  if ((other.region !== main.region && !isFeatured) || prose > 0.5) return false;
  const place = ({ posts }: Group, at: number) => posts.at(at)?.link.box.first ?? 0;
  const leads = place(other, -1) < place(main, 0);
  const isApart = leads || place(other, 0) > place(main, -1);
  // At the top of a site, every page's address has the same shape.
  const isTelling = other.posts.every(({ link }) => /\/.+\/./.test(link.url.pathname.replace(/index\.html$/, "")));
  // A box of recent posts repeats some of the list. A further section of it does not.
  const isFurther = isApart && fresh === other.posts.length && (other.posts.length > 2 || leads) && other.quality >= 2;
  if (isFurther && isTelling && sameShape > 0.9 && local > 0.9) return true;
  if (other.quality < main.quality * 0.55) return false;

  const [a, b] = [main.step, other.step];
  const sameLayout = a.mark === b.mark && a.parent?.name === b.parent?.name && a.parent?.mark === b.parent?.mark;
  if (dated > 0.5 && sameLayout && local >= main.signs.local - 0.5) return true;
  if (isFeatured && leads && local > 0 && slug > 0 && (dated > 0 || (sameShape > 0 && named > 0))) return true;
  if (sameShape < 0.6) return false;
  if (dated > 0.5) return headed > 0.5 || other.posts.every((post) => post.when);
  return (headed > 0.5 && (isTelling || (main.signs.dated < 0.5 && named > 0.5))) || (sameLayout && isTelling);
}

/** Folders of pages that are listed as posts are, but are none. */
const OTHER_PAGES = /\/(?:docs?|documentation|manual|reference|api|products?|shop|services?|features?|team|people)\//i;

/** Whether a list is one of posts, and not a menu, a row of features or what an article recommends. */
export function isLikely(page: Page, list: List, isDeclaredArticle: boolean): boolean {
  const [{ signs, quality, region }] = list;
  const posts = list.flatMap((group) => group.posts);
  const first = posts[0] as LinkedPost;
  if (isArticle(page, posts, isDeclaredArticle)) return false;
  const isNamed = POST_WORD.test(`${page.url.pathname} ${page.title} ${headingBefore(page, first.item.start)?.text}`);
  const isHeaded = signs.headed >= 0.5;
  if (posts.length === 1) {
    const isPost = isHeaded || (isNamed && signs.named > 0 && signs.local > 0);
    return region === "content" && first.when !== undefined && quality >= 4 && isPost;
  }
  if (signs.dated >= 0.5) return quality >= (region === "content" ? 2.5 : 4.5);

  if (region === "menu" || region === "margin" || signs.prose > 0.5) return false;
  if (signs.local < 0.5 && !isHeaded && !(isNamed && posts.length > 2)) return false;
  if (signs.named > 0.5) return quality >= (region === "content" ? 1.4 : 2.5);
  if (region === "sidebar" || posts.filter(({ link }) => OTHER_PAGES.test(link.url.pathname)).length > posts.length / 2)
    return false;
  if (isNamed) return isHeaded || signs.worded > 0.5;
  const isEnough = posts.length >= 5 || (isHeaded && signs.slug >= 0.5);
  return isEnough && signs.local > 0.5 && signs.worded >= 0.6 && signs.slug + signs.summary >= 0.5;
}

function headingBefore(page: Page, end: number, names = /^h\d$/): { start: number; text: string } | undefined {
  const box = page.boxes.findLast((some) => some.end <= end && lengthOf(some) > 0 && names.test(some.name));
  return box && { start: box.start, text: textOf(page, box, 200) };
}

/** An article has text of its own under a headline, and two further signs. */
function isArticle(page: Page, posts: LinkedPost[], isDeclared: boolean): boolean {
  const name = /([^/]*?)(?:\/|\/index\.\w+|\.\w+)?$/.exec(page.url.pathname)?.[1] ?? "";
  if (!name || (POST_WORD.test(name) && !/[-_]/.test(name))) return false;
  const folder = page.url.pathname.replace(/(?:\/|\/index\.\w+|\.\w+)?$/, "/");
  if (posts.length > 1 && posts.every(({ link }) => link.url.pathname.startsWith(folder))) return false;
  const taken = new Uint8Array(page.text.length);
  const margins = page.boxes.filter((box) => /menu|sidebar/.test(box.region) || box.name === "footer");
  const items = posts.map(({ item, end }) => ({ start: item.start + 1, end }));
  let done = 0;
  for (const { start, end } of [...margins, ...items].sort((a, b) => a.start - b.start)) {
    taken.fill(1, Math.max(done, start), end);
    done = Math.max(done, end);
  }
  const prose = [...page.text.matchAll(/^.{80,}/gm)].filter((line) => !taken[line.index + 1]);
  const length = prose.reduce((sum, [line]) => sum + line.length, 0);
  const start = prose[0]?.index ?? 0;
  const headline = headingBefore(page, start, /^h[12]$/);
  if (length < 200 || (headline && taken[headline.start + 1])) return false;

  const from = (headline?.start ?? start) - 100;
  const isDated = page.dates.some((mark) => !taken[mark.start + 1] && mark.start > from && mark.start < start);
  const isLarger = length > posts.reduce((sum, { item, end }) => sum + end - item.start, 0);
  // A headline of one word is the name of a section.
  const isTitled = headline !== undefined && !/^\w+$/.test(headline.text) && page.title?.includes(headline.text);
  const isInArchive = /\/(?:19|20)\d\d\/\d\d\/.*[a-z]/i.test(page.url.pathname);
  return [isDeclared, isDated, isLarger && isTitled, isInArchive].filter(Boolean).length >= 2;
}
