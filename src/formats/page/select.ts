import { compile } from "css-select";
import { type AnyNode, type Element, isTag } from "domhandler";
import { DomUtils } from "htmlparser2";
import { GodwitError, messageOf } from "../../errors.js";
import { groupBy } from "../../groups.js";
import { collect } from "../values.js";
import { findGroups } from "./groups.js";
import type { Link } from "./links.js";
import { findLists } from "./lists.js";
import { type Box, holds, isInline, lengthOf, textOf, upFrom } from "./outline.js";
import type { Page } from "./page.js";
import { type Post, readPost, readPosts } from "./posts.js";

const LONGEST_SELECTOR = 10_000;
/** Selectors such as `:has()` and `~` can visit every pair of elements. */
const STEPS_FOR_EACH_ELEMENT = 200;
const SPARE_STEPS = 1_000_000;

const badSelector = (selector: string, reason: string, cause?: unknown) =>
  new GodwitError("invalid-selector", `The selector ${JSON.stringify(selector.slice(0, 80))} ${reason}`, { cause });

/** The posts that a selector names, as links, as items or as the elements that hold them. */
export function selectPosts(page: Page, selector: string): Post[] {
  const matches = select(page, selector);
  const linkAround = (box: Box) => collect(upFrom(box, 4), (outer) => page.links.get(outer))[0];
  const links = matches.flatMap((box) => linkAround(box) ?? []);
  const outermost: Box[] = [];
  for (const box of matches) {
    const last = outermost.at(-1);
    if (box.name !== "a" && !linkAround(box) && !(last && holds(last, box))) outermost.push(box);
  }
  const posts = [...readLinks(page, links), ...readElements(page, outermost)];
  return posts.sort((a, b) => a.item.first - b.item.first);
}

const readLinks = (page: Page, links: Link[]): Post[] =>
  [...groupBy(links, (link) => link.box.step).values()].flatMap((alike) => readPosts(page, alike));

function readElements(page: Page, boxes: Box[]): Post[] {
  const inside = boxes.map((box) =>
    page.boxes.slice(box.first, box.last + 1).flatMap((inner) => page.links.get(inner) ?? []),
  );
  const groups = findGroups(page, inside.flat());
  const [list] = findLists(groups, 1);
  const listed = list?.flatMap((group) => group.posts) ?? [];
  const listedLinks = new Set(listed.map((post) => post.link));
  const holdsSeveral = inside.some((links) => links.filter((link) => listedLinks.has(link)).length > 1);
  const isMarkedUp = boxes.some((box) => box.classes.includes("h-entry"));
  const isPlainList = boxes.every(
    (box) => /^(?:ul|ol|dl|table|tbody)$/.test(box.name) || (boxes.length === 1 && !box.heading),
  );
  const isGood =
    list !== undefined && list[0].quality >= (boxes.length === 1 && boxes[0]?.name !== "article" ? 1 : 3.5);
  if (holdsSeveral && !isMarkedUp && (isPlainList || isGood)) return listed;

  const ranks = new Map(
    groups.flatMap((group) => group.posts.map((post) => [post.link, group.signs.prose > 0.5 ? 0 : group.score])),
  );
  const links = boxes.map((box, at) => mainLink(box, inside[at] ?? [], ranks));
  const texts = groupBy(links, (link) => link && textOf(page, link.box));
  return boxes.flatMap((box, at) => {
    const link = links[at];
    // A list that has been emptied is not a post.
    if (!link && (lengthOf(box) === 0 || (boxes.length === 1 && !/^(?:article|li|tr|h\d)$/.test(box.name)))) return [];
    const post = readPost(page, box, link, link && (texts.get(textOf(page, link.box))?.length ?? 0) > 1);
    // A selector may name only the titles, with the dates beside them.
    const when = post.when ?? listed[listed.length === boxes.length ? at : -1]?.when;
    return { ...post, when };
  });
}

/** An item's own link. Under a heading that is no link, one that the text merely refers to does not count. */
function mainLink(item: Box, links: Link[], ranks: Map<Link, number>): Link | undefined {
  const isCited = (box: Box) =>
    upFrom(box, 6).some((outer) => outer !== item && holds(item, outer) && /\bh (?:card|cite)\b/.test(outer.words));
  const title = item.heading ?? item.namedTitle;
  const isInText = ({ box }: Link) => {
    const line = upFrom(box, 4).find((outer) => !isInline(outer));
    return title && line && line !== item && /^(?:p|li)$/.test(line.name) && lengthOf(line) > lengthOf(box) + 10;
  };
  const isPermalink = (box: Box) => box.classes.includes("u-url") || box.element.attribs.rel === "bookmark";
  const rankOf = (link: Link) => ranks.get(link) ?? 0;
  return (
    links.find(({ box }) => isPermalink(box) && !isCited(box)) ??
    links.find(({ box, mayBePost }) => mayBePost && title && (holds(title, box) || holds(box, title))) ??
    links.filter((link) => rankOf(link) && !isInText(link)).sort((a, b) => rankOf(b) - rankOf(a))[0] ??
    links.find((link) => !title || holds(title, link.box))
  );
}

function datedLinks(page: Page): Set<Element> {
  const links = [...page.links.values()].filter((link) => link.mayBePost);
  return new Set(readLinks(page, links).flatMap(({ link, when }) => (link && when ? link.box.element : [])));
}

function select(page: Page, selector: string): Box[] {
  if (selector.length > LONGEST_SELECTOR) throw badSelector(selector, "is too long.");
  let budget = SPARE_STEPS + STEPS_FOR_EACH_ELEMENT * page.boxes.length;
  const spend = <T>(value: T, steps = 1): T => {
    budget -= steps;
    if (budget < 0) throw badSelector(selector, "takes too long on this page. Use a simpler one.");
    return value;
  };
  const boxes = new Map<AnyNode, Box>(page.boxes.map((box) => [box.element, box]));
  const adapter = {
    ...DomUtils,
    isTag: (node: AnyNode): node is Element => spend(isTag(node)),
    getName: (element: Element) => spend(element.name),
    getParent: (element: Element) => spend(element.parent),
    getChildren: (node: AnyNode) => spend(DomUtils.getChildren(node)),
    getAttributeValue: ({ attribs }: Element, name: string) =>
      spend(attribs[name], 1 + ((attribs[name]?.length ?? 0) >> 8)),
    getText: (node: AnyNode) => {
      const { start = 0, end = 0 } = boxes.get(node) ?? {};
      return spend(page.text.slice(start, end), 1 + ((end - start) >> 4));
    },
  };
  let dated: Set<Element> | undefined;
  const pseudos = {
    post: (element: Element) => {
      const box = boxes.get(element);
      if (!box) return false;
      if (box.name !== "a") return box.parent?.region === "content";
      return page.links.get(box)?.mayBePost === true && box.region !== "menu";
    },
    dated: (element: Element) => {
      dated ??= datedLinks(page);
      return dated.has(element);
    },
  };
  try {
    const matches = compile<AnyNode, Element>(selector, { adapter, pseudos, relativeSelector: false });
    return page.boxes.slice(1).filter((box) => matches(box.element));
  } catch (error) {
    if (error instanceof GodwitError) throw error;
    const hint = /^\s*\.?\//.test(selector) ? "XPath is not read" : messageOf(error).replace(/\s+/g, " ").slice(0, 100);
    throw badSelector(selector, `is not valid CSS (${hint}). Try one like "article h2 a".`, error);
  }
}
