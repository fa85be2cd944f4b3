import { DAY } from "../../duration.js";
import { groupBy } from "../../groups.js";
import { escapeHtml } from "../escape.js";
import type { Entry } from "../model.js";
import { compact } from "../values.js";
import { type DateMark, dateInUrl, datesBetween } from "./dates.js";
import { type Link, steadyUrl } from "./links.js";
import { type Box, holds, isHeading, isInline, isTitle, lengthOf, textOf, upFrom } from "./outline.js";
import { type Page, plainText } from "./page.js";

/** A link, and what the page says around it. */
export interface Post {
  link: Link | undefined;
  /** The element that holds this post and no other. */
  item: Box;
  /** Where its text ends. In a run of headings and paragraphs, that is after `item`. */
  end: number;
  title: string;
  titleBox: Box | undefined;
  when: DateMark | undefined;
}
export type LinkedPost = Post & { link: Link };

/** How far above its link a post's element is looked for. */
const TALLEST_ITEM = 12;
const ITEM = /^(?:article|li|tr)$/;
const SUMMARY = /\b(?:summary|excerpt|description|teaser|e content)\b/;
const LONGEST_SUMMARY = 500;
const READ_MORE = /^\W*(?:(?:read|learn|see|view) (?:more|on|post|article)|continue reading|more|permalink|link)\W*$/i;

/** Reads links that play the same part in the page as one post each. */
export function readPosts(page: Page, all: Link[]): LinkedPost[] {
  const byTarget = [...groupBy(all, (link) => link.key).values()];
  const links = byTarget.map((same) => same.find((link) => lengthOf(link.box) > 0) ?? same[0]);
  links.sort((a, b) => a.box.first - b.box.first);
  const paths = links.map((link, at) => pathToItem(page, link.box, links[at - 1]?.box, links[at + 1]?.box));
  // A post that is alone in its year or row would otherwise take in the whole of it.
  const height = paths.map((path) => path.length).sort((a, b) => a - b)[(paths.length - 1) >> 1];
  const items = paths.map((path) => path.slice(0, height).at(-1) as Box);
  const texts = groupBy(links, (link) => textOf(page, link.box));
  const posts = links.map((link, at) => {
    const isLabel = (texts.get(textOf(page, link.box))?.length ?? 0) > Math.max(1, links.length / 2);
    return { ...readPost(page, items[at] as Box, link, isLabel), link };
  });
  return posts.filter((post) => post.when).length > posts.length / 2 ? posts : withSurroundings(page, posts);
}

function pathToItem(page: Page, link: Box, before: Box | undefined, after: Box | undefined): Box[] {
  const path = upFrom(link, TALLEST_ITEM);
  const isAlone = !before && !after;
  const row = path.findIndex((box) => ITEM.test(box.name));
  // A lone link has no neighbours to bound its post, but a post has one headline and no run of dates.
  const isRowOfLink = row >= 0 && row <= 5 && path[row]?.heading === (link.heading ?? path[1]?.heading);
  const holdsSeveral = (box: Box) =>
    box.headings > Math.max(1, link.headings) || datesBetween(page.dates, box.start, box.end).length > 2;
  const isTooWide = (box: Box) =>
    holds(box, before) ||
    holds(box, after) ||
    /^(?:main|body|root)$/.test(box.name) ||
    (isAlone && !isRowOfLink && holdsSeveral(box));
  const wide = path.findIndex((box, at) => at > 0 && isTooWide(box));
  return path.slice(0, Math.min(wide < 0 ? path.length : wide, row < 0 ? (isAlone ? 5 : path.length) : row + 1));
}

/** `isLabel` says that the link's text is the same for all posts, as "Read more" is. */
export function readPost(page: Page, item: Box, link: Link | undefined, isLabel = false): Post {
  const titleBox = findTitle(page, item, link, isLabel);
  const marks = datesBetween(page.dates, item.start, item.end).filter(({ box }) => !box || holds(item, box));
  const isInTitle = (mark: DateMark) =>
    titleBox !== undefined && mark.start >= titleBox.start && mark.end <= titleBox.end;
  const worth = (mark: DateMark) => mark.rank + (mark.date ? 4 : 0) - (isInTitle(mark) ? 0.5 : 0);
  const when = marks.sort((a, b) => worth(b) - worth(a))[0];
  const { title, "aria-label": label } = link?.box.element.attribs ?? {};
  const alt = link?.box.children.find((box) => box.name === "img")?.element.attribs.alt;
  const text = titleBox ? titleText(page, titleBox, marks) : plainText(title || label || alt);
  return { link, item, end: item.end, title: text ?? "", titleBox, when };
}

/** The other links in an item that lead where this one does. */
export const twinsOf = (page: Page, link: Link, item: Box): Link[] =>
  (page.linksTo.get(link.key) ?? []).slice(0, 8).filter((other) => other !== link && holds(item, other.box));

function findTitle(page: Page, item: Box, link: Link | undefined, isLabel: boolean): Box | undefined {
  if (!link) return item.heading ?? item.namedTitle ?? item;
  const { box } = link;
  const inner = box.heading ?? box.namedTitle;
  if (inner) return inner;
  const isWorded = (some: Box) => {
    const mark = datesBetween(page.dates, some.start, some.end)[0];
    const text = textOf(page, some);
    return /[\p{L}\d]/u.test(text) && !READ_MORE.test(text) && !(mark && mark.end - mark.start >= text.length - 1);
  };
  if (upFrom(box, 3).some(isTitle) && /[\p{L}\d]/u.test(textOf(page, box)) && !isLabel) return box;
  const isButton = item.heading && /\b(?:btn|button|more|readmore)\b/.test(box.words);
  if (isWorded(box) && !isLabel && !isButton) return box;
  const twin = twinsOf(page, link, item).find((other) => isWorded(other.box));
  // A short line, such as "3 May · Permalink", belongs to the heading above it.
  const above = page.boxes
    .slice(Math.max(0, item.first - 8), item.first)
    .findLast((some) => some.parent === item.parent);
  const headline = above && isHeading(above) && item.name === "p" && lengthOf(item) < 45 ? above : undefined;
  return item.heading ?? item.namedTitle ?? twin?.box ?? headline ?? (lengthOf(item) > 0 ? item : undefined);
}

/** A title without a date that has an element of its own. In a card, it is the first line that is no label. */
function titleText(page: Page, box: Box, marks: DateMark[]): string {
  const inside = page.boxes.slice(box.first + 1, Math.min(box.last + 1, box.first + 20));
  const isOneLine = (child: Box) => !page.text.slice(child.start + 1, child.end).includes("\n");
  const holdsOnlyDate = (child: Box) =>
    marks.some(({ start, end }) => start >= child.start && end <= child.end && lengthOf(child) < end - start + 16);
  const own = inside.find((child) => holdsOnlyDate(child) && isOneLine(child));
  const end = Math.min(box.end, box.start + 500);
  const text = page.text.slice(box.start, Math.min(own?.start ?? end, end)) + page.text.slice(own?.end ?? end, end);
  const lines = isTitle(box) ? [text] : text.split("\n").filter((line) => line.trim());
  const isLabel = (line: string, next = "") => (page.lineCounts.get(line) ?? 0) > 1 && next !== "" && next.length < 100;
  const isDate = (line: string) => marks.some((mark) => textOf(page, mark) === line.trim());
  const line = lines.find((some, at) => !isLabel(some, lines[at + 1]) && !isDate(some));
  return plainText(line)?.replace(/^[-–—:|·»] | [-–—:|·]$|[\ud800-\udbff]$/g, "") || textOf(page, box);
}

/** Where posts have no element of their own, each one's date stands before or after its link. */
function withSurroundings(page: Page, posts: LinkedPost[]): LinkedPost[] {
  const sides = posts.map(({ item }, at) => {
    const parent = item.parent ?? item;
    const start = Math.max(posts[at - 1]?.item.end ?? 0, parent.start, item.start - 60);
    const end = Math.max(item.end, Math.min(posts[at + 1]?.item.start ?? parent.end, parent.end));
    const before = datesBetween(page.dates, start, item.start).at(-1);
    return { end, before, after: datesBetween(page.dates, item.end, Math.min(end, item.end + 400))[0] };
  });
  const count = (side: "before" | "after") => sides.filter((found) => found[side]).length;
  const side = count("before") > count("after") ? "before" : "after";
  const isDated = count(side) > posts.length / 2 && (posts.length > 1 || posts.every(({ item }) => isTitle(item)));
  return posts.map((post, at) => ({
    ...post,
    end: isTitle(post.item) || isInline(post.item) || post.item.name === "dt" ? (sides[at]?.end ?? post.end) : post.end,
    when: post.when ?? (isDated ? sides[at]?.[side] : undefined),
  }));
}

/** The part that is named as a summary, or else the first line of some length that is not the title or byline. */
export function summaryOf(page: Page, { item, end, title, titleBox, when }: Post): string | undefined {
  const inside = page.boxes.slice(item.first + 1, Math.min(item.last + 1, item.first + 60));
  const named = inside.find((box) => SUMMARY.test(box.words) && lengthOf(box) > 0 && !holds(box, titleBox));
  const start = named?.start ?? titleBox?.start ?? item.start;
  const lines = page.text.slice(start, Math.min(named?.end ?? end, start + 3000)).split("\n");
  const day = when && textOf(page, when);
  const isByline = (text: string) => day && text.includes(day) && text.length < 120;
  const isHeadline = (text: string) => title && text.trim().startsWith(title) && text.length < title.length + 40;
  const line = lines.find((text) => text.trim().length >= (named ? 1 : 40) && !isByline(text) && !isHeadline(text));
  return line && shorten(line.trim());
}

export const shorten = (text: string): string =>
  text.length > LONGEST_SUMMARY
    ? `${text.slice(0, LONGEST_SUMMARY).replace(/ \S{0,30}$|[\ud800-\udbff]$/, "")}…`
    : text;

export function toEntry(page: Page, post: Post): Entry {
  const anchor = post.item.element.attribs.id ?? post.titleBox?.element.attribs.id;
  const url =
    post.link?.url ?? (anchor ? new URL(`#${encodeURIComponent(plainText(anchor) ?? "")}`, page.url) : undefined);
  const [shown, linked] = [post.when?.date, post.link && dateInUrl(post.link.url.pathname)];
  // A day that is far from the one in the post's address is that of a later change, or one that its text mentions.
  const isOther = shown && linked && post.when?.rank !== 3 && Math.abs(+shown - +linked) > 2 * DAY;
  const published = isOther ? linked : (shown ?? linked);
  return newEntry(url, post.title || undefined, published, summaryOf(page, post));
}

/** An entry's id is its link. One without a link is known by its day and title. */
export function newEntry(url: URL | undefined, title?: string, published?: Date, summary?: string): Entry {
  const link = url && steadyUrl(url);
  return compact({
    id: link ?? [published?.toISOString().slice(0, 10), title].filter(Boolean).join(" "),
    url: link,
    title,
    published,
    summary: summary && escapeHtml(summary),
    authors: [],
    contributors: [],
    categories: [],
    enclosures: [],
  });
}
