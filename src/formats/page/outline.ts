import { Element, isTag, isText, type ParentNode } from "domhandler";
import { parseDocument } from "htmlparser2";
import { withoutControls } from "../characters.js";
import { FeedError } from "../errors.js";
import { splitAtDepthLimit } from "../html-depth.js";
import { oneLine } from "../html-line.js";

/** An element that a visitor can see, with what later steps would otherwise search its subtree for. */
export interface Box {
  element: Element;
  name: string;
  parent: Box | undefined;
  children: Box[];
  classes: string[];
  /** The words of its classes, id and role, in lower case: "postTitle" gives "post title". */
  words: string;
  /** Its place in `Outline.boxes`, and that of its last descendant. */
  first: number;
  last: number;
  /** Its part of `Outline.text`. */
  start: number;
  end: number;
  /** Its first heading, itself included, and the first element that is named as a title. */
  heading?: Box | undefined;
  namedTitle?: Box | undefined;
  headings: number;
  /** These two are assigned once the whole page is read. */
  region: Region;
  step: Step;
}

/** The part of the page that an element is in. A margin is a header or footer. */
export type Region = "content" | "sidebar" | "margin" | "menu";

/** One step of a CSS path. Elements that play the same part, such as the titles of a list, share a step. */
export interface Step {
  parent?: Step;
  name: string;
  /** What tells it from others of its name, in CSS: `.post`, `#news`, `:nth-child(2)`, or nothing. */
  mark: string;
}

export interface Outline {
  /** In document order. */
  boxes: Box[];
  /** The visible text, with a line for each block. */
  text: string;
  /** The `title`, `base`, `meta`, `link` and `script` elements. */
  metadata: Element[];
}

const MAX_TAGS = 400_000;
const NO_STEP: Step = { name: "", mark: "" };
const METADATA = /^(?:title|base|meta|link|script)$/;
const UNSEEN = /^(?:style|template|svg|select|textarea|iframe)$/;
const INLINE = /^(?:a|abbr|b|bdi|cite|code|em|font|i|img|mark|s|small|span|strong|sub|sup|time|tt|u|wbr)$/;
const TITLE = /\b(?:title|headline|heading|p name)\b/;

export const isHeading = (box: Box): boolean => /^h[1-6]$/.test(box.name);
export const isInline = (box: Box): boolean => INLINE.test(box.name);
export const isTitle = (box: Box): boolean => isHeading(box) || box.namedTitle === box;
export const holds = (outer: Box, inner: Box | undefined): boolean =>
  inner !== undefined && outer.first <= inner.first && inner.first <= outer.last;
export const lengthOf = (box: Box): number => box.end - box.start;

/** The start of an element's text, on one line. */
export const textOf = ({ text }: Outline, { start, end }: { start: number; end: number }, most = 500): string =>
  oneLine(text.slice(start, Math.min(end, start + most))).replace(/[\ud800-\udbff]$/, "");

/** The box itself and its nearest ancestors. Looking no further keeps a deep page linear. */
export function upFrom(box: Box | undefined, most: number): Box[] {
  const found: Box[] = [];
  for (let at = box; at && found.length < most; at = at.parent) found.push(at);
  return found;
}

export function readOutline(html: string): Outline {
  let tags = 0;
  for (let at = html.indexOf("<"); at >= 0; at = html.indexOf("<", at + 1)) tags++;
  if (tags > MAX_TAGS)
    throw new FeedError("too-large", `The page has more than ${MAX_TAGS.toLocaleString("en")} tags.`);

  const outline: Outline = { boxes: [], text: "", metadata: [] };
  let gap = "";
  const write = (words: string) => {
    if (words.startsWith(" ")) gap ||= " ";
    if (!words.trim()) return;
    outline.text += gap + words.trim();
    gap = words.endsWith(" ") ? " " : "";
  };
  const visit = (node: ParentNode, parent: Box) => {
    for (const child of node.children) {
      if (isText(child)) write(withoutControls(child.data).replace(/\s+/g, " "));
      if (!isTag(child) || UNSEEN.test(child.name)) continue;
      if (METADATA.test(child.name)) {
        outline.metadata.push(child);
        if (!child.attribs.itemprop) continue;
      }
      const box = newBox(child, parent, outline);
      parent.children.push(box);
      // Styles usually set apart two elements that touch, such as a date and a title.
      if (!isInline(box)) gap = "\n";
      else if (child.prev && isTag(child.prev)) gap ||= " ";
      if (!METADATA.test(child.name)) visit(child, box);
      if (!isInline(box)) gap = "\n";
      if (lengthOf(box) > 0 && isHeading(box)) Object.assign(box, { heading: box, headings: 1 });
      if (lengthOf(box) > 0 && lengthOf(box) < 300 && TITLE.test(box.words)) box.namedTitle ??= box;
      parent.heading ??= box.heading;
      parent.namedTitle ??= box.namedTitle;
      parent.headings += box.headings;
    }
    parent.end = outline.text.length;
    parent.last = outline.boxes.length - 1;
  };
  const document = parseDocument(splitAtDepthLimit(html)[0]);
  visit(document, newBox(new Element("root", {}), undefined, outline));
  return outline;
}

function newBox(element: Element, parent: Box | undefined, { boxes, text }: Outline): Box {
  const { class: written = "", id = "", role = "", itemprop = "" } = element.attribs;
  const classes = written.slice(0, 1000).match(/\S+/g) ?? [];
  // A post's tags and categories are often among its classes, and say nothing about the layout.
  const names = [...classes.filter((name) => !/^(?:tag|category|has|no|with)-/.test(name)), id, role, itemprop];
  const box: Box = {
    element,
    name: element.name,
    parent,
    children: [],
    classes,
    words: names
      .join(" ")
      .slice(0, 300)
      .replace(/(?<=[a-z])(?=[A-Z])|[-_]+/g, " ")
      .toLowerCase()
      .trim(),
    first: boxes.length,
    last: boxes.length,
    start: text.length,
    end: text.length,
    heading: undefined,
    namedTitle: undefined,
    headings: 0,
    region: "content",
    step: NO_STEP,
  };
  boxes.push(box);
  return box;
}
