// Runs Readability, or a feed's own selectors, on a page. The default export runs on a thread.

import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { messageOf } from "../../errors.js";
import { decodePage } from "../../formats/decode.js";
import { splitAtDepthLimit } from "../../formats/html-depth.js";
import { oneLine } from "../../formats/html-line.js";
import { baseFrom, Resolver } from "../../formats/urls.js";

export interface Request {
  body: Uint8Array;
  contentType?: string | null | undefined;
  /** Where the page was found. */
  url: string;
  /** A CSS selector for the article. Without one, Readability finds it. */
  selector?: string | null | undefined;
  /** A CSS selector for the parts to leave out. */
  omit?: string | null | undefined;
}
export type Extracted = { html: string; title?: string; author?: string };
export type Reply = Extracted | { error: string };

const MOST_ELEMENTS = 50_000;

function toDocument(html: string) {
  const { document } = parseHTML(html);
  if (document.querySelector("html > body")) return document;
  // A page may leave these tags out, and linkedom does not supply them.
  return parseHTML(
    `<html><body>${html.replace(/<(?:!doctype|\/?(?:html|head|body))(?:\s[^<>]*)?>/gi, "")}</body></html>`,
  ).document;
}

type Page = ReturnType<typeof toDocument>;

const URL_ATTRIBUTES = ["href", "src", "poster", "data-src", "data-lazy-src", "data-original", "data-orig-src"];
const SET_ATTRIBUTES = ["srcset", "data-srcset", "data-lazy-srcset"];

/** Readability would do this too, but with no bound on what a long `<base>` adds. */
function makeAbsolute(document: Page, url: string, length: number): void {
  const declared = URL.parse(document.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href;
  const base = baseFrom(declared) ?? baseFrom(url);
  const urls = new Resolver(length);
  const absolute = (written: string) => (written.startsWith("#") ? written : (urls.resolve(written, base) ?? written));
  const absoluteSet = (set: string) =>
    set.replace(/([^\s,]\S*)(\s+[\d.]+[wx])?/g, (_, one, size = "") => absolute(one) + size);
  for (const element of document.querySelectorAll("a, img, source, video, audio, iframe, embed")) {
    for (const name of [...URL_ATTRIBUTES, ...SET_ATTRIBUTES]) {
      const value: string | null = element.getAttribute(name);
      if (!value) continue;
      element.setAttribute(name, SET_ATTRIBUTES.includes(name) ? absoluteSet(value) : absolute(value));
    }
  }
}

/** All that a selector picks, each part once. */
function picked(document: Page, selector: string): string {
  const found = new Set<Page["body"]>(document.querySelectorAll(selector));
  if (found.size === 0) throw new Error(`nothing on it fits the feed's selector “${selector}”`);
  const isInside = ({ parentElement: parent }: Page["body"]): boolean =>
    !!parent && (found.has(parent) || isInside(parent));
  return [...found].flatMap((element) => (isInside(element) ? [] : element.outerHTML)).join("\n");
}

/** The main content of a web page, as untrusted HTML with absolute URLs. Empty where it has none. */
function readable({ body, contentType, url, selector, omit }: Request): Extracted {
  const [html, tooDeep] = splitAtDepthLimit(decodePage(body, contentType).replaceAll("\0", ""));
  if (tooDeep) throw new Error("it nests too deeply");
  const document = toDocument(html);
  if (document.querySelectorAll("*").length > MOST_ELEMENTS)
    throw new Error(`it has more than ${MOST_ELEMENTS} elements`);
  makeAbsolute(document, url, html.length);
  if (omit)
    for (const part of document.querySelectorAll(omit)) if (!/^(?:html|body)$/i.test(part.tagName)) part.remove();
  if (selector) return { html: picked(document, selector) };
  // With no base, it leaves URLs as they are. Classes tell emoji, line numbers and formulas.
  Object.defineProperties(document, { baseURI: { value: undefined }, documentURI: { value: undefined } });
  const pageTitle = document.querySelector("title")?.textContent;
  const { content, title, byline } = new Readability(document, { keepClasses: true }).parse() ?? {};
  return { html: content ?? "", title: oneLine(title || pageTitle || "", 500), author: oneLine(byline ?? "", 200) };
}

export default function extract(request: Request): Reply {
  try {
    return readable(request);
  } catch (error) {
    return { error: messageOf(error) };
  }
}
