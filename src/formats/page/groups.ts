import { groupBy } from "../../groups.js";
import type { Link } from "./links.js";
import { type Box, holds, isInline, isTitle, lengthOf, type Region, type Step, upFrom } from "./outline.js";
import type { Page } from "./page.js";
import { type LinkedPost, readPosts, summaryOf, twinsOf } from "./posts.js";

/** Links that have the same path in the page, and how much they look like posts. */
export interface Group {
  step: Step;
  posts: LinkedPost[];
  region: Region;
  /** For each sign of a post, the share of the links that show it. */
  signs: Record<Sign, number>;
  /** The weight of the signs, for one link. */
  quality: number;
  score: number;
  /** Undated links with the same path, such as a row of products, have been left out. */
  onlyDated: boolean;
}

const WEIGHTS = { dated: 3, headed: 2, named: 1, worded: 1, slug: 1, summary: 1, repeated: 0.5 };
type Sign = keyof typeof WEIGHTS | "local" | "prose";
const REGION_WEIGHTS: Record<Region, number> = { content: 1, sidebar: 0.45, margin: 0.25, menu: 0.2 };

/** Real pages have a few hundred different paths to links. */
export const MAX_PATHS = 2000;

export const POST_WORD =
  /\b(?:posts?|blogs?|news|articles?|entry|entries|hentry|stor(?:y|ies)|episodes?|essays?|writings?|notes|press|releases?|updates|announcements?|archives?|noticias|actualites|aktuelles|nieuws|novosti)\b/i;
export const DATED_PATH = /[/_-](?:19|20)\d\d[/_-]?[01]\d|\/(?:19|20)\d\d\/./;

/** The groups among some links, best first. */
export function findGroups(page: Page, links: Iterable<Link>): Group[] {
  const usable = [...links].filter((link) => link.mayBePost);
  const paths = [...groupBy(usable, (link) => link.box.step)];
  const commonest = paths.sort(([, a], [, b]) => b.length - a.length).slice(0, MAX_PATHS);
  const groups = commonest.map(([step, alike]) => {
    const all = readPosts(page, alike);
    const sections = [...groupBy(all, (post) => post.item.parent).values()];
    const onlyDated =
      sections.every((posts) => posts.length > 1 && posts.every((post) => !post.when === !posts[0].when)) &&
      all.some((post) => !post.when) &&
      all.some((post) => post.when?.date);
    return weigh(page, step, onlyDated ? all.filter((post) => post.when) : all, onlyDated);
  });
  discountInner(page, groups);
  return groups.sort((a, b) => b.score - a.score);
}

function weigh(page: Page, step: Step, posts: LinkedPost[], onlyDated: boolean): Group {
  // A sample of the list says as much as all of it.
  const sample = posts.filter((_, at) => at % Math.ceil(posts.length / 50) === 0);
  const share = (test: (post: LinkedPost) => unknown) => sample.filter(test).length / sample.length;
  const host = (url: URL) => url.hostname.replace(/^www\./, "");
  const signs = {
    dated: share(({ when, link }) => when ?? DATED_PATH.test(link.url.pathname)),
    headed: share(({ titleBox }) => upFrom(titleBox, 3).some(isTitle)),
    named: share(isNamedAsPost),
    worded: share(({ title }) => /\S \S+ \S/.test(title) || /[\u0e00-\u0e7f\u3040-\ud7af].{5}/.test(title)),
    slug: share(({ link }) => /[^/][-_][^/_-]+[-_]|\d{3}|%/.test(link.url.pathname + link.url.search)),
    summary: share((post) => summaryOf(page, post)),
    repeated: share(({ item, link }) => twinsOf(page, link, item).length > 0),
    local: share(({ link }) => host(link.url) === host(page.url)),
    prose: share((post) => isInProse(page, post)),
  };
  const { item, link } = posts[0] as LinkedPost;
  // A post may have its own header and sidebar. Without a second post to show that, only an article can.
  const isItem = posts.length > 1 || item.name === "article" || POST_WORD.test(item.words);
  const { region } = isItem ? (item.parent ?? item) : link.box;
  const weight = Object.entries(WEIGHTS).reduce((sum, [sign, points]) => sum + signs[sign as Sign] * points, 0.5);
  const distinct = new Set(posts.map((post) => post.title)).size / posts.length;
  const quality = weight * (0.6 + 0.4 * signs.local) * (1 - 0.7 * signs.prose) * (0.3 + 0.7 * distinct);
  // A title's own link goes before a picture or "Read more" that leads to the same post.
  const isOwnTitle = share(({ link, titleBox }) => holds(link.box, titleBox)) / 20;
  const score = (quality + isOwnTitle) ** 2 * Math.log2(1 + Math.min(posts.length, 30)) * REGION_WEIGHTS[region];
  return { step, posts, region, signs, quality, score, onlyDated };
}

function isNamedAsPost({ item, link }: LinkedPost): boolean {
  const folder = link.url.pathname.replace(/[^/]*\/?$/, "");
  return item.name === "article" || POST_WORD.test(`${link.box.words} ${item.words} ${item.parent?.words} ${folder}`);
}

/** A link that comes after some words of a paragraph is something that the text refers to. */
function isInProse(page: Page, { link, when }: LinkedPost): boolean {
  if (page.text[link.box.start] === "\n") return false;
  const block = upFrom(link.box, 4).find((box) => !isInline(box));
  if (!block || isTitle(block) || link.box.heading || block.children.length > 40) return false;
  const isDateLine = when && Math.min(Math.abs(link.box.start - when.end), Math.abs(when.start - link.box.end)) < 6;
  return (
    !isDateLine && block.name === "p" && lengthOf(block) - lengthOf(link.box) > 30 && link.box.start - block.start > 3
  );
}

/** Links in the text of a post are not the page's list, however many they are. */
function discountInner(page: Page, groups: Group[]): void {
  const owners = new Array<Group | undefined>(page.boxes.length);
  for (const group of groups) {
    if (group.signs.headed < 0.5 || group.signs.local < 0.5) continue;
    for (const { item, titleBox } of group.posts) {
      const isFirstTitle = holds(item.heading ?? item, titleBox) || !item.heading;
      if (isFirstTitle && group.quality > (owners[item.first]?.quality ?? 0)) owners[item.first] = group;
    }
  }
  for (const box of page.boxes) owners[box.first] ??= owners[box.parent?.first ?? 0];
  for (const group of groups) {
    const isInner = ({ item }: LinkedPost) => {
      const owner = owners[(item.parent as Box).first];
      return owner !== undefined && owner !== group && owner.quality > group.quality - 1 && group.signs.headed < 0.5;
    };
    if (group.posts.filter(isInner).length <= group.posts.length / 2) continue;
    group.score /= 10;
    group.quality /= 3;
  }
}
