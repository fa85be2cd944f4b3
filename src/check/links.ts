// The addresses and the HTML in a feed, which must work far from the site that they were written for.
import { walkHtml } from "../formats/html-depth.js";
import { hasScheme, parseWebUrl } from "../formats/urls.js";
import { type Context, type Place, quote, shown } from "./finding.js";
import { type Element, XHTML } from "./tree.js";

const LOOPBACK = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const PRIVATE =
  /^(?:(?:10\.\d+|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cd].*|.+\.(?:local|internal|lan))$/;
const ACTIVE = new Set(["script", "iframe", "object", "embed", "applet", "style", "link", "meta", "base"]);

const URL_ELEMENT = /^(?:link|url|comments|(?:atom:)?(?:icon|logo)|itunes:new-feed-url)$/;
const HTML_ELEMENTS = new Set(["description", "content:encoded"]);
const PLAIN_ELEMENTS = new Set(["title", "subtitle", "rights", "copyright", "summary", "content"]);

const isLocal = (url: URL | null) => url !== null && (LOOPBACK.test(url.hostname) || PRIVATE.test(url.hostname));

/**
 * A link to localhost is nearly always a development build's. It is only a warning where it may be meant: in a feed
 * that is itself local, as its own address, or in prose.
 */
export function checkHost(address: string, place: Place, context: Context, mayBeMeant = false): void {
  const url = parseWebUrl(address);
  const home = URL.parse(context.url ?? "");
  if (!url || !isLocal(url) || url.host === home?.host) return;
  const said = quote(shown(address));
  const mend = "Build the feed with the site's public address.";
  if (LOOPBACK.test(url.hostname) && !mayBeMeant && !isLocal(home)) {
    context.report("local-url", place, `${said} leads to each subscriber's own machine. ${mend}`);
  } else {
    context.report("private-url", place, `${said} works only on your own machine or network. ${mend}`);
  }
}

function reportRelative(address: string, place: Place, { report }: Context): void {
  report("relative-url", place, `${quote(address)} is relative, and breaks in many readers. Write the whole URL.`);
}

/** `hasBase` says whether an `xml:base` tells readers what relative URLs mean. */
function checkTag(name: string, attributes: Element["attributes"], hasBase: boolean, place: Place, context: Context) {
  const unsafe = (what: string) =>
    context.report("unsafe-html", place, `The HTML has ${what}, which readers remove or block. Leave it out.`);
  if (ACTIVE.has(name)) return unsafe(`a <${name}>`);
  for (const [attribute, written = ""] of Object.entries(attributes)) {
    const value = written.trim();
    if (/^on[a-z]+$/.test(attribute)) unsafe(`the script attribute ${quote(attribute)}`);
    if (!/^(?:href|src|poster)$/.test(attribute) || !value || value.startsWith("#")) continue;
    if (/^javascript:/i.test(value)) unsafe("a javascript: link");
    else if (hasScheme(value)) checkHost(value, place, context, attribute === "href");
    else if (!hasBase) reportRelative(value, place, context);
  }
}

export function checkHtml(html: string, hasBase: boolean, place: Place, context: Context): void {
  if (!html.includes("<")) return;
  walkHtml(html, { onopentag: (name, attributes) => checkTag(name, attributes, hasBase, place, context) });
}

/** Looks at the element and all inside it. RSS's own rules report its relative URLs, as errors. */
export function checkLinks(element: Element, isAtom: boolean, context: Context, outerBase = false): void {
  const { name, attributes, text, place } = element;
  const base = attributes["xml:base"];
  const hasBase = outerBase || hasScheme(base ?? "");
  const isHtml = HTML_ELEMENTS.has(name) || /^(?:text\/)?html$/.test(attributes.type ?? "");
  if (element.namespace === XHTML) checkTag(name.slice(name.indexOf(":") + 1), attributes, hasBase, place, context);
  else {
    const isOwnAddress = /^(?:self|hub)$/.test(attributes.rel ?? "") || name === "itunes:new-feed-url";
    for (const address of [attributes.href, attributes.url, attributes.src, base, URL_ELEMENT.test(name) && text]) {
      if (!address) continue;
      if (hasScheme(address.trim())) checkHost(address.trim(), place, context, isOwnAddress);
      else if (!hasBase && (isAtom ? /^(?:link|icon|logo)$/ : /^atom:/).test(name))
        reportRelative(address, place, context);
    }
    if (isHtml) checkHtml(text, hasBase, place, context);
    else if (PLAIN_ELEMENTS.has(name) && (isAtom || name === "title") && /<\/[a-z]\w*>|<br ?\/?>/i.test(text)) {
      const mend = isAtom ? 'Add type="html", or remove the tags.' : "Remove the tags.";
      context.report("html-in-text", place, `<${name}> is plain text, so readers may show its HTML as it is. ${mend}`);
    }
  }
  for (const inner of element.children) checkLinks(inner, isAtom, context, hasBase);
}
