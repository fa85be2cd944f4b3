import { type Group, POST_WORD } from "./groups.js";
import type { Link } from "./links.js";
import { type Box, holds, isHeading, lengthOf, textOf } from "./outline.js";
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
      if (!continues(main, other, fresh.filter((post) => shapes.has(shapeOf(post.link))).length / fresh.length))
        continue;
      list.push(other);
      for (const post of fresh) keys.add(post.link.key);
      for (const post of fresh) items.add(post.item);
    }
    lists.push(list);
    seen.push(keys);
  }
  return lists;
}

function isWithin({ link }: LinkedPost, items: Set<Box>): boolean {
  let box: Box | undefined = link.box;
  for (let height = 0; box && height < 16; height++, box = box.parent) if (items.has(box)) return true;
  return false;
}

/** An address with its last part and its numbers left open: "example.org/blog/0/0/*". */
const shapeOf = ({ url }: Link): string =>
  url.host +
  url.pathname
    .replace(/\/(?:index\.html)?$/, "")
    .replace(/[^/]*$/, "*")
    .replace(/\d+/g, "0");

/** Whether a group is a featured post or a further section of the main group's stream. */
function continues(main: Group, other: Group, sameShape: number): boolean {
  const { dated, headed, prose, summary } = other.signs;
  const isFeatured = other.posts.length === 1 && headed > 0 && summary > 0 && other.region !== "menu";
  if ((other.region !== main.region && other.region !== "content" && !isFeatured) || prose > 0.5) return false;
  if (other.quality < main.quality * 0.55) return false;
  const [a, b] = [main.step, other.step];
  const sameLayout = a.mark === b.mark && a.parent?.name === b.parent?.name && a.parent?.mark === b.parent?.mark;
  if (dated > 0.5 && sameLayout && other.signs.local >= main.signs.local - 0.5) return true;
  if (sameShape < 0.6) return false;
  // At the top of a site, every page's address has the same shape.
  const isTelling = other.posts.every(({ link }) => /\/.+\/./.test(link.url.pathname.replace(/index\.html$/, "")));
  if (dated > 0.5) return headed > 0.5 || other.posts.every((post) => post.when);
  return (
    (headed > 0.5 && (isTelling || (main.signs.dated < 0.5 && other.signs.named > 0.5))) || (sameLayout && isTelling)
  );
}

/** Whether a list is one of posts, and not a menu, a row of features or what an article recommends. */
export function isLikely(page: Page, list: List, isDeclaredArticle: boolean): boolean {
  const [{ signs, quality, region }] = list;
  const posts = list.flatMap((group) => group.posts);
  if (isArticle(page, posts, isDeclaredArticle)) return false;
  if (posts.length === 1)
    return region === "content" && signs.dated > 0 && quality >= 5 && posts[0]?.when !== undefined;
  if (signs.dated >= 0.5) return quality >= (region === "content" ? 2.5 : 4.5);
  if (region !== "content" || signs.prose > 0.5) return false;
  const isNamed = signs.named > 0.5 || POST_WORD.test(`${page.url.pathname} ${page.title} ${labelOf(page, posts)}`);
  return isNamed
    ? quality >= 2 || (quality >= 1.2 && posts.length >= 5)
    : posts.length >= 5 && signs.worded > 0.7 && signs.slug > 0.5 && quality >= 4;
}

/** The heading above a list. */
export function labelOf(page: Page, [first]: LinkedPost[]): string | undefined {
  const heading =
    first && page.boxes.slice(0, first.item.first).findLast((box) => isHeading(box) && !holds(box, first.item));
  return heading && textOf(page, heading, 100);
}

/** An article has a headline that is no link to elsewhere, a date, and more text than the list that goes with it. */
function isArticle(page: Page, posts: LinkedPost[], isDeclared: boolean): boolean {
  const listed = new Uint8Array(page.text.length);
  let done = 0;
  for (const { item, end } of posts.toSorted((a, b) => a.item.start - b.item.start)) {
    listed.fill(1, Math.max(done, item.start), end);
    done = Math.max(done, end);
  }
  const isOwn = (box: Box) => !listed[box.start + 1] && page.regions[box.first] === "content";
  const prose = page.boxes.filter((box) => box.name === "p" && lengthOf(box) > 80 && isOwn(box));
  const length = prose.reduce((sum, box) => sum + lengthOf(box), 0);
  const start = prose[0]?.start ?? 0;
  const headline = page.boxes.findLast((box) => /^h[12]$/.test(box.name) && box.end <= start && !listed[box.start + 1]);
  if (!headline || length < 200 || page.url.pathname === "/") return false;
  const isDated = page.dates.some(
    (mark) => !listed[mark.start + 1] && mark.start > headline.start - 100 && mark.start < start,
  );
  const isLarger = length > listed.reduce((sum, bit) => sum + bit, 0);
  const isTitled = page.title?.includes(textOf(page, headline)) ?? false;
  return Number(isDeclared) + Number(isDated) + Number(isLarger && isTitled) >= 2;
}
