// Reads what a feed or an entry links to: its pages and its files.
import type { Enclosure, Media } from "../model.js";
import { isWebUrl } from "../urls.js";
import { toNumber } from "../values.js";
import { textOf } from "./content.js";
import type { Element } from "./elements.js";
import { attribute, type Fields, rdfAttribute } from "./fields.js";

export interface Link extends Enclosure {
  rel: string;
}

export function readLinks(fields: Fields): Link[] {
  const read = (element: Element): Link | undefined => {
    // Some templates put a whole HTML link here.
    const href =
      attribute(element, "href") ??
      (element.hasMarkup ? fields.inside(element).first("a", (a) => attribute(a, "href")) : undefined);
    const url = fields.resolve(element, href ?? textOf(element) ?? rdfAttribute(element, "resource"));
    if (!url) return undefined;
    const rel = attribute(element, "rel")?.toLowerCase().replace("http://www.iana.org/assignments/relation/", "");
    const length = toNumber(attribute(element, "length"));
    return { url, rel: rel ?? "alternate", type: attribute(element, "type"), length };
  };
  const links = fields.each("link", read);
  return fields.uses("atom") ? links.concat(fields.each("atom:link", read)) : links;
}

export const linkTo = (links: Link[], rel: string): string | undefined => links.find((link) => link.rel === rel)?.url;

/** The web page among the links. */
export const pageLink = (links: Link[]): string | undefined =>
  links.find(({ rel, type }) => rel === "alternate" && (!type || type.includes("html")))?.url ??
  linkTo(links, "alternate");

export const webUrl = (url: string | undefined) => (url && isWebUrl(url) ? url : undefined);

export function readEnclosures(fields: Fields, links: Link[], media: Media | undefined): Enclosure[] {
  const read = (element: Element): Enclosure | undefined => {
    const written = attribute(element, "url") ?? attribute(element, "href") ?? rdfAttribute(element, "resource");
    const url = fields.resolve(element, written ?? rdfAttribute(element, "url") ?? webUrl(textOf(element)));
    return url
      ? { url, type: rdfAttribute(element, "type"), length: toNumber(rdfAttribute(element, "length")) }
      : undefined;
  };
  const found = fields.each("enclosure", read);
  for (const enclosure of fields.each("enc:enclosure", read)) found.push(enclosure);
  for (const link of links) if (link.rel === "enclosure") found.push(link);
  for (const content of fields.all("content")) {
    const url = fields.urlIn(content, "src");
    if (url) found.push({ url, type: attribute(content, "type") });
  }
  // YouTube names its player here, which is no file to download.
  for (const content of media?.contents ?? [])
    if (content.type !== "application/x-shockwave-flash") found.push(content);
  if (found.length < 2) return found.map(toEnclosure);
  const byUrl = new Map<string, Enclosure>();
  for (const enclosure of found) {
    const known = byUrl.get(enclosure.url);
    byUrl.set(enclosure.url, { ...toEnclosure(enclosure), ...known });
  }
  return [...byUrl.values()];
}

function toEnclosure({ url, type, length }: Enclosure): Enclosure {
  const enclosure: Enclosure = { url };
  if (type) enclosure.type = type;
  if (length !== undefined) enclosure.length = length;
  return enclosure;
}
