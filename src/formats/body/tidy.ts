// A publisher's HTML leans on its site's styles and scripts, which an entry is shown without. This says the same in
// plain markup. Its result is still untrusted: the sanitiser comes after it.
import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { parseDocument } from "htmlparser2";
import { escapeHtml } from "../escape.js";
import { codeIn } from "./code-table.js";
import { type Attributes, isOutOfSight } from "./hidden.js";
import { isDecoration, isEmoji, isPixel, lazySource, pictureKey, sizeOf, sourceSet } from "./pictures.js";
import { svgAsPicture, svgIn } from "./svg.js";
import { countWords, directionOf, type Lines, RIGHT_TO_LEFT, textAsHtml, type Words } from "./text.js";
import { classOf, isTooDeep, neighbour, unwrapped } from "./tree.js";

/** Elements that go with their content. */
export const DROPPED = "script style textarea option title template xmp annotation annotation-xml svg".split(" ");

const BREAKS_LINES = /<(?:p|br|div|li|h[1-6]|table|pre|blockquote|dl)[\s/>]/i;
const BLOCK = /^(?:p|div|li|ul|ol|dl|dt|dd|h[1-6]|blockquote|figcaption|table|td|th|section|article|summary)$/;
/** Elements that can hold no text of their own, and so no `<b>` around it. */
const FRAME = /^(?:table|thead|tbody|tfoot|tr|ul|ol|dl|picture|audio|video)$/;
const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const LINE_NUMBER = /(?:^|\s)(?:ln|linenos?|line-number)(?:\s|$)/;
const BUTTON = /^(?:add to|share (?:on|this|via)|click (?:to|here|for)|e-?mail this|tweet this|bookmark)\b/i;
const OPENING = 60;
// Styles, lines and addresses become tags, which must not make an entry much costlier to sanitise than it was.
const DEEPEST_STYLE = 40;
const MOST_TEXT = 500_000;
const PLACEHOLDER = /^data:|^$|blank|spacer|placeholder|lazy|loading|transparent|1x1/i;

/** Styles that carry meaning, and the elements that say the same. A page's policy may forbid `style` itself. */
const MEANINGS = Object.entries({
  u: /text-decoration(?:-line)?\s*:[^;:]*underline/i,
  s: /text-decoration(?:-line)?\s*:[^;:]*line-through/i,
  b: /font-weight\s*:\s*(?:bold|[6-9]00)/i,
  i: /font-style\s*:\s*(?:italic|oblique)/i,
  sup: /vertical-align\s*:\s*super/i,
  sub: /vertical-align\s*:\s*sub/i,
});
/** Signs, in markup and in text, that `tidy` may have something to do. Each starts with a character that text seldom has. */
const UNTIDY_TAG =
  /<(?:svg|math|noscript|table|input|img\s[^<>]*?(?:title\s*=\s*["']?[^\s"']|data:image\/svg)|\w+(?:\s[^<>]*?)?\shidden)/i;
const UNTIDY_ATTRIBUTE =
  /=(?:(?<=style\s?=)[^<>=]*?(?:(?:display|visibility|overflow)\s*:\s*(?:none|hidden)|underline|line-through|font-weight|italic|oblique|vertical-align\s*:\s*su|white-space|text-align\s*:\s*(?:center|right)|rtl)|(?<=class\s?=)[^<>=]*?(?:sr-only|screen-reader|visually|lineno|\bln\b|line-number))/i;
const BARE_ADDRESS =
  /:\/\/(?<=(?:^|[^\w"'=/>]|<(?!a\s)\/?\w+(?:\s[^<>]{0,200})?>)https?:\/\/)|www\.(?<=(?:^|[\s(])www\.)/;
const ESCAPED_RIGHT_TO_LEFT = /&#(?:1[4-7]\d\d|x0?[56][\da-f]{2});/i;

const hasRightToLeft = (html: string) =>
  RIGHT_TO_LEFT.test(html) || (html.includes("&#") && ESCAPED_RIGHT_TO_LEFT.test(html));

/** False for most entries, which are then spared being parsed twice. */
export const isUntidy = (html: string): boolean =>
  UNTIDY_TAG.test(html) ||
  UNTIDY_ATTRIBUTE.test(html) ||
  (!BREAKS_LINES.test(html) && html.includes("\n")) ||
  BARE_ADDRESS.test(html) ||
  hasRightToLeft(html);

/** What holds inside an element. */
interface Place {
  lines: Lines;
  depth: number;
  inCode?: boolean;
  inNoscript?: boolean;
  hasDirection?: boolean;
  /** Set inside a link or button: what is to follow it. */
  afterControl?: string[];
}

/** What is known of the whole entry. */
interface Whole {
  /** The keys of the pictures that are shown without scripts' help. */
  pictures: Set<string>;
  /** How each text and caption starts. */
  texts: Set<string>;
  drawings: Set<string>;
  /** The words so far. Undefined where all run left to right. */
  words: Words | undefined;
  isRightToLeft: boolean;
  /** The characters of text so far. */
  length: number;
}

// WordPress hides a player until its script has dressed it.
const isUnseen = ({ name, attribs }: Element) => name !== "audio" && name !== "video" && isOutOfSight(attribs);

/** KaTeX, MathJax and wikis give a formula as MathML, and beside it as something that only looks the same. */
function repeatsFormula(element: Element): boolean {
  if (element.attribs["aria-hidden"] !== "true" && !classOf(element).includes("math-fallback")) return false;
  if (unwrapped(element, "math")) return false;
  return (["prev", "next"] as const).some(
    (side) => unwrapped(neighbour(element, side), "math")?.some(isUnseen) === false,
  );
}

/** A picture that a script would replace by the one in the `<noscript>` beside it. */
function isPlaceholder(image: Element): boolean {
  const { attribs } = image;
  if (lazySource(attribs) || !(PLACEHOLDER.test(attribs.src ?? "") || /lazy/i.test(classOf(image)))) return false;
  return (["prev", "next"] as const).some((side) => {
    const other = neighbour(image, side);
    const real = other?.name === "noscript" ? unwrapped(other, "img")?.at(-1) : undefined;
    return real && !isPixel(real.attribs);
  });
}

const keyOf = ({ attribs }: Element) => pictureKey(lazySource(attribs) ?? attribs.src ?? "");
const bare = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** A picture's `title`, which only a mouse can call up, unless it is a file's name or the entry says it anyway. */
function captionOf({ attribs }: Element, { texts }: Whole): string {
  const src = lazySource(attribs) ?? attribs.src ?? sourceSet(attribs);
  const title = attribs.title?.trim() ?? "";
  const isSmall = Math.min(sizeOf(attribs, "width") ?? 100, sizeOf(attribs, "height") ?? 100) < 100;
  if (!title || !src || isSmall || isEmoji(attribs) || isDecoration(src) || texts.has(title.slice(0, OPENING)))
    return "";
  const isName =
    /\.(?:jpe?g|png|gif|webp)\b|^(?=\S*$).*[_\d]|^(?:image|photo|picture)$/i.test(title) || /^[a-z-]+$/.test(title);
  const isInName =
    title.length < 200 && bare(title) && bare(src.slice(-300).split("/").at(-1) ?? "").includes(bare(title));
  if (isName || isInName || BUTTON.test(title)) return "";
  texts.add(title.slice(0, OPENING));
  return `<br><small data-caption>${escapeHtml(title)}</small><br>`;
}

function startTag(name: string, attributes: Attributes): string {
  let tag = `<${name}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined && /^[\w-]+$/.test(key)) tag += ` ${key}="${escapeHtml(value)}"`;
  }
  return `${tag}>`;
}

function drawing(svg: Element | undefined, place: Place, whole: Whole, own: Attributes = {}): string {
  const picture = svg && svgAsPicture(svg, !!place.afterControl);
  if (picture) whole.drawings.add(picture.src);
  return picture ? startTag("img", { ...picture, ...own, src: picture.src }) : "";
}

function image(element: Element, place: Place, whole: Whole): string {
  const { attribs } = element;
  if (isPixel(attribs) || (place.inNoscript ? whole.pictures.has(keyOf(element)) : isPlaceholder(element))) return "";
  if (attribs.src?.startsWith("data:image/svg") && !lazySource(attribs)) {
    const drawn = drawing(svgIn(attribs.src), { ...place, afterControl: undefined }, whole, attribs);
    if (drawn) return drawn;
  }
  const caption = captionOf(element, whole);
  place.afterControl?.push(caption);
  return startTag("img", attribs) + (place.afterControl ? "" : caption);
}

function inside({ name, attribs: { style = "", dir } }: Element, outer: Place): Place {
  const place = { ...outer, depth: outer.depth + 1 };
  const space = style.match(/white-space(?:-collapse)?\s*:\s*([\w-]+)/i)?.[1];
  if (space) place.lines = /^(?:pre|break)/i.test(space) ? "kept" : "flow";
  if (name === "pre" || name === "code" || name === "math") place.inCode = true;
  if (name === "pre" || name === "math" || FRAME.test(name) || (outer.inCode && outer.lines === "flow"))
    place.lines = "flow";
  if (name === "noscript") place.inNoscript = true;
  if (name === "a" || name === "button") place.afterControl = [];
  if (dir === "rtl" || dir === "ltr") place.hasDirection = true;
  return place;
}

function element(node: Element, outer: Place, whole: Whole): string {
  const { name, attribs } = node;
  const { style = "" } = attribs;
  if (isUnseen(node) || repeatsFormula(node) || (outer.inCode && LINE_NUMBER.test(classOf(node)))) return "";
  if (name === "svg") return drawing(node, outer, whole);
  if (DROPPED.includes(name)) return "";
  if (name === "img") return image(node, outer, whole);
  if (name === "input" && attribs.type === "checkbox") return attribs.checked === undefined ? "☐" : "☑";
  if (VOID.test(name)) return startTag(name, attribs);
  const code = name === "table" ? codeIn(node) : undefined;
  if (code !== undefined) return outer.inCode ? escapeHtml(code) : `<pre><code>${escapeHtml(code)}</code></pre>`;

  attribs.dir = style.match(/direction\s*:\s*(rtl|ltr)/)?.[1] ?? attribs.dir ?? "";
  const place = inside(node, outer);
  const { rtl, ltr } = whole.words ?? { rtl: 0, ltr: 0 };
  let html = nodes(node.children, place, whole);
  // Google Docs wraps all that is copied from it in a <b> that is not bold.
  if (name === "noscript" || (name === "b" && /font-weight\s*:\s*(?:normal|400)/i.test(style))) return html;
  if (style && place.depth < DEEPEST_STYLE && !FRAME.test(name) && !outer.inCode)
    for (const [tag, says] of MEANINGS) if (tag !== name && says.test(style)) html = `<${tag}>${html}</${tag}>`;
  const own: Attributes = { ...attribs, dir: attribs.dir || undefined };
  if (name === "pre" && /white-space\s*:\s*pre-(?:wrap|line)/.test(style)) own["data-wrap"] = "";
  if (BLOCK.test(name)) {
    own.align = style.match(/text-align\s*:\s*(center|right)/i)?.[1] ?? attribs.align;
    if (whole.words && !place.hasDirection && !place.inCode)
      own.dir = directionOf({ rtl: whole.words.rtl - rtl, ltr: whole.words.ltr - ltr }, whole.isRightToLeft);
  }
  const after = place.afterControl === outer.afterControl ? "" : place.afterControl?.join("");
  return `${startTag(name, own)}${html}</${name}>${after}`;
}

function nodes(children: ChildNode[], place: Place, whole: Whole): string {
  let html = "";
  for (const node of children) {
    if (isTag(node)) html += element(node, place, whole);
    if (!isText(node)) continue;
    if (whole.words && !place.inCode) countWords(node.data, whole.words);
    whole.length += node.data.length;
    if (whole.length > MOST_TEXT) html += escapeHtml(node.data);
    else html += textAsHtml(node.data, place.lines, !place.inCode && !place.afterControl);
  }
  return html;
}

function survey(children: ChildNode[], whole: Whole): void {
  for (const node of children) {
    if (isText(node)) {
      whole.texts.add(node.data.trim().slice(0, OPENING));
      if (whole.words) countWords(node.data, whole.words);
    } else if (isTag(node) && !isUnseen(node) && !/^(?:noscript|script|style|pre|svg)$/.test(node.name)) {
      if (node.name === "img" && !isPixel(node.attribs) && !isPlaceholder(node)) whole.pictures.add(keyOf(node));
      survey(node.children, whole);
    }
  }
}

/** `drawings` are the `data:` URLs that were made of its SVG. */
export function tidy(html: string, title = ""): { html: string; drawings: Set<string> } {
  const { children } = parseDocument(html.trim());
  if (isTooDeep(children)) return { html, drawings: new Set() };
  const words = hasRightToLeft(html) ? { rtl: 0, ltr: 0 } : undefined;
  const whole: Whole = {
    pictures: new Set(),
    texts: new Set(),
    drawings: new Set(),
    words,
    isRightToLeft: false,
    length: 0,
  };
  survey(children, whole);
  const inTitle = { rtl: 0, ltr: 0 };
  countWords(title, inTitle);
  whole.isRightToLeft = !!words && directionOf(words, directionOf(inTitle, false) === "rtl") === "rtl";
  const tidied = nodes(children, { depth: 0, lines: BREAKS_LINES.test(html) ? "flow" : "typed" }, whole);
  const isWrapped = children.length === 1 && tidied.startsWith('<div dir="rtl"');
  return {
    html: whole.isRightToLeft && !isWrapped ? `<div dir="rtl">${tidied}</div>` : tidied,
    drawings: whole.drawings,
  };
}
