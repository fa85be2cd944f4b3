// An inline drawing becomes a picture. Through <img> a browser runs none of it and loads nothing for it. It is cleaned
// all the same, since a picture can be opened by itself and phone apps draw it in their own ways.
import { unescape as unescapeUrl } from "node:querystring";
import { type ChildNode, Element, isTag, isText, Text } from "domhandler";
import { DomUtils, parseDocument } from "htmlparser2";
import { splitAtDepthLimit } from "../html-depth.js";
import type { Attributes } from "./hidden.js";
import { sizeOf } from "./pictures.js";
import { childElements, classOf, DEEPEST_TREE } from "./tree.js";

const SHAPES = /^(?:path|rect|circle|ellipse|line|polyline|polygon|text|image)$/i;
const OTHERS =
  /^(?:svg|g|defs|symbol|use|switch|title|desc|style|tspan|textpath|marker|pattern|clippath|mask|lineargradient|radialgradient|stop|filter|fe(?!image)[a-z]+)$/i;
const OWN_REFERENCE = /^(?:#|data:image\/(?:png|gif|jpeg|webp);base64,)/i;
/** Whatever in CSS can name another file, or hide that it does. */
const LOADS = /@import[^;]*|url\((?!\s*["']?#)[^)]*|image-set\([^)]*|\\/gi;
const NAMESPACES = { xmlns: "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink" };
/** Pixels. */
const LARGEST_ICON = 32;

const cleanCss = (css: string) => css.replace(LOADS, (found) => (found.includes("(") ? "none(" : " "));

function cleanAttributes({ attribs }: Element): Record<string, string> {
  const kept = Object.entries(attribs).filter(([name, value]) =>
    /^(?:xlink:)?href$/.test(name) ? OWN_REFERENCE.test(value) : /^(?!on|xml|src)[a-z][a-z\d-]*$/i.test(name),
  );
  return Object.fromEntries(kept.map(([name, value]) => [name, cleanCss(value)]));
}

/** Diagram tools write their labels as HTML, whose words are kept. */
function label(foreign: Element): Element {
  const { x = "0", y = "0", width = "0", height = "0" } = foreign.attribs;
  const middle = (start: string, length: string) => `${(Number(start) || 0) + (Number(length) || 0) / 2}`;
  const place = { x: middle(x, width), y: middle(y, height), "text-anchor": "middle", "dominant-baseline": "middle" };
  return new Element("text", place, [new Text(DomUtils.innerText(foreign))]);
}

function clean(nodes: ChildNode[], found: { shapes: number }, parent: string): ChildNode[] {
  return nodes.flatMap((node): ChildNode | ChildNode[] => {
    if (isText(node)) return new Text(node.data);
    if (!isTag(node)) return [];
    const { name, children } = node;
    if (name === "style") {
      const css = DomUtils.textContent(node).replace(/<!\[CDATA\[|\]\]>/g, "");
      return new Element(name, {}, [new Text(cleanCss(css))]);
    }
    if (name.toLowerCase() === "foreignobject") return parent === "switch" ? [] : label(node);
    if (name === "a") return clean(children, found, name);
    if (SHAPES.test(name)) found.shapes++;
    else if (!OTHERS.test(name)) return [];
    return new Element(name, cleanAttributes(node), clean(children, found, name));
  });
}

/** The attributes of an `<img>` that shows a drawing. Undefined for one that is empty, or only a control's icon. */
export function svgAsPicture(svg: Element, inControl: boolean): (Attributes & { src: string }) | undefined {
  const { attribs } = svg;
  const box = Number((attribs.viewbox ?? attribs.viewBox)?.trim().split(/[\s,]+/)[2]) || undefined;
  const stated = sizeOf(attribs, "width");
  const isSmall = (stated ?? box ?? 0) <= LARGEST_ICON;
  const isOrnament = inControl || attribs["aria-hidden"] === "true";
  if ((isOrnament && (isSmall || (inControl && !attribs.width))) || /icon\b/.test(classOf(svg))) return undefined;
  const found = { shapes: 0 };
  const drawing = new Element("svg", { ...cleanAttributes(svg), ...NAMESPACES }, clean(svg.children, found, "svg"));
  if (found.shapes === 0) return undefined;
  // "foreign" gives back the capitals, as in viewBox, that reading it as HTML has taken.
  const xml = DomUtils.getOuterHTML(drawing, { xmlMode: "foreign" });
  const title = childElements(svg).find(({ name }) => name === "title");
  const width = stated ?? (attribs.width ? undefined : box);
  return {
    src: `data:image/svg+xml;base64,${Buffer.from(xml).toString("base64")}`,
    alt: attribs["aria-label"] ?? (title ? DomUtils.textContent(title).trim() : ""),
    width: width ? `${Math.ceil(width)}` : undefined,
  };
}

/** The drawing in a `data:` URL. */
export function svgIn(dataUrl: string): Element | undefined {
  const comma = dataUrl.indexOf(",");
  const data = unescapeUrl(dataUrl.slice(comma + 1));
  const xml = /;base64$/i.test(dataUrl.slice(0, comma)) ? Buffer.from(data, "base64").toString() : data;
  return DomUtils.getElementsByTagName("svg", parseDocument(splitAtDepthLimit(xml, DEEPEST_TREE)[0]), true, 1)[0];
}
