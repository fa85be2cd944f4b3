// Reads a feed's own fields, in RSS or Atom.
import { WEEKDAYS } from "../date-names.js";
import { checkCount } from "../limits.js";
import type { Cloud, Entry, Feed, Image, Paging, Syndication, TextInput } from "../model.js";
import { baseFrom, resolveUrl } from "../urls.js";
import { collect, compact, compactOrNone, inheritAuthors, toBoolean, toNumber } from "../values.js";
import { atomTextOf, proseOf, textOf, titleOf } from "./content.js";
import { childrenOf, type Element, isEntry } from "./elements.js";
import { readEntry } from "./entry.js";
import { attribute, baseWithin, dateOf, Fields, rdfAttribute } from "./fields.js";
import { type Link, linkTo, pageLink, readLinks } from "./links.js";
import { readItunesShow, readPodcastShow } from "./podcasts.js";
import { readRoot, type XmlRoot } from "./root.js";
import { CONTRIBUTORS, readCategories, readCopyright, readDublinCore, readPeople, readTitle } from "./shared-fields.js";
import { readUnknown } from "./unknown.js";

const AUTHORS = ["author", "atom:author", "managingeditor", "dc:creator", "dc:author", "itunes:author"];
const PUBLISHED = ["pubdate", "published", "dcterms:issued", "dcterms:created"];
const UPDATED = ["lastbuilddate", "updated", "modified", "atom:updated", "dcterms:modified", "dc:date"];
const PERIODS = ["hourly", "daily", "weekly", "monthly", "yearly"] as const;

interface Head {
  channel: Element | undefined;
  head: Element[];
  fields: Fields;
  baseIsDeclared: boolean;
}

/** The feed's own fields, as far as they have been read. Few feeds add any to those of an `earlier` look. */
function readHead(root: Element, url: string | undefined, earlier?: Head): Head {
  const top = isEntry(root) ? [] : childrenOf(root);
  const channel = top.find(({ name }) => name.key === "channel");
  // RSS 1.0 puts the image and text input beside the channel, and so do some RSS 2.0 feeds.
  const head: Element[] = [];
  for (const child of top)
    for (const field of child.name.key === "channel" ? childrenOf(child) : [child]) head.push(field);
  if (earlier && earlier.channel === channel && earlier.head.length === head.length) return earlier;
  const declaredBase = (outer: string | undefined) => {
    const base = baseWithin(root, outer);
    return channel ? baseWithin(channel, base) : base;
  };
  const fields = new Fields(head, declaredBase(url));
  if (!url) {
    // With no address from the caller, the one that the feed gives for itself or its site is the base.
    const links = readLinks(fields);
    fields.base = declaredBase(baseFrom(linkTo(links, "self")) ?? baseFrom(pageLink(links)));
  }
  const baseIsDeclared = !!(attribute(root, "xml:base") ?? (channel && attribute(channel, "xml:base")));
  return { channel, head, fields, baseIsDeclared };
}

/** Reads RSS or Atom from its root element on. */
export function readFeed(start: XmlRoot, url: string | undefined, unknownElements: boolean): Feed {
  const { element: root, kind } = start;
  const isAtom = kind === "feed" || kind === "entry";
  const entries: Entry[] = [];
  let opening: Head | undefined;
  readRoot(start, (element) => {
    opening ??= readHead(root, url);
    const entry = readEntry(element, { isAtom, base: opening.fields.base, baseIsDeclared: opening.baseIsDeclared });
    if (unknownElements) entry.unknownElements = readUnknown(childrenOf(element));
    checkCount(entries.push(entry));
  });

  const { channel, head, fields } = readHead(root, url, opening);
  const links = readLinks(fields);
  const itunes = readItunesShow(fields);
  const podcast = readPodcastShow(fields);

  const feed = compact<Feed>({
    format: isAtom ? "atom" : "rss",
    version: versionOf(root, kind, channel),
    id: fields.best(["id", "atom:id"], textOf) ?? podcast?.guid ?? (channel && rdfAttribute(channel, "about")),
    title: readTitle(fields, isAtom),
    description:
      (isAtom ? undefined : fields.first("description", proseOf)) ??
      fields.best(["subtitle", "tagline", "atom:subtitle"], atomTextOf) ??
      fields.best(["description", "dc:description", "itunes:summary", "itunes:subtitle"], proseOf),
    siteUrl: pageLink(links),
    selfUrl: linkTo(links, "self"),
    language:
      fields.best(["language", "dc:language"], textOf) ??
      attribute(channel ?? root, "xml:lang") ??
      attribute(root, "xml:lang"),
    copyright: readCopyright(fields, isAtom),
    generator: fields.first("generator", isAtom ? textOf : titleOf) ?? fields.text("atom:generator"),
    image: readImage(fields, itunes?.image),
    icon: fields.url("icon") ?? fields.url("atom:icon"),
    published: fields.best(PUBLISHED, dateOf),
    updated: fields.best(UPDATED, dateOf),
    ttl: toNumber(fields.text("ttl")),
    skipHours: readList(fields, "skiphours", "hour", toHour),
    skipDays: readList(fields, "skipdays", "day", toWeekday),
    docs: fields.url("docs"),
    rating: fields.text("rating"),
    textInput: fields.first("textinput", (input) => readTextInput(fields.inside(input))),
    cloud: fields.first("cloud", readCloud),
    managingEditor: fields.text("managingeditor"),
    webMaster: fields.text("webmaster"),
    authors: readPeople(fields, AUTHORS),
    contributors: readPeople(fields, CONTRIBUTORS),
    categories: readCategories(fields),
    hubs: distinct(collect(links, (link) => (link.rel === "hub" ? link.url : undefined))),
    paging: readPaging(fields, links),
    newUrl: fields.url("itunes:new-feed-url") ?? fields.url("newlocation") ?? fields.url("redirect:newfeedlocation"),
    ended: endingOf(fields),
    syndication: readSyndication(fields),
    dublinCore: readDublinCore(fields),
    itunes,
    podcast,
    unknownElements: unknownElements ? readUnknown(head, "feed") : undefined,
    warnings: [],
    entries,
  });
  if (isAtom) inheritAuthors(feed);
  feed.warnings = root.source.repairs.toWarnings(root.source.text);
  return feed;
}

/** The address in an XML-level redirect. Null where it names none at all, undefined where it says "gone". */
export function readRedirect(start: XmlRoot, url: string | undefined): string | undefined | null {
  readRoot(start, () => {});
  const location = childrenOf(start.element).find(({ name }) => name.key === "newlocation");
  if (!location) return null;
  const text = textOf(location);
  return text && (resolveUrl(text, url) ?? null);
}

function versionOf(root: Element, kind: string, channel: Element | undefined): string {
  const version = attribute(root, "version");
  if (kind === "rdf") return /netscape/i.test(channel?.name.uri ?? attribute(root, "xmlns") ?? "") ? "0.90" : "1.0";
  if (kind === "rss" || kind === "channel") return version === "2" ? "2.0" : (version ?? "2.0");
  if (/2005/.test(root.name.uri ?? "")) return "1.0";
  return version ?? (/purl\.org/.test(root.name.uri ?? "") ? "0.3" : "1.0");
}

function readImage(fields: Fields, artwork: string | undefined): Image | undefined {
  const image = fields.first("image", (element) => {
    const parts = fields.inside(element);
    const url = parts.url("url") ?? fields.urlIn(element, "href") ?? fields.urlIn(element, "url");
    if (!url) return undefined;
    return compact({
      url,
      title: parts.first("title", titleOf),
      link: parts.url("link"),
      description: parts.first("description", titleOf),
      width: toNumber(parts.text("width")),
      height: toNumber(parts.text("height")),
    });
  });
  if (image) return image;
  const ownText = (element: Element) => (childrenOf(element).length ? undefined : textOf(element));
  const bare = (element: Element) => fields.resolve(element, rdfAttribute(element, "resource") ?? ownText(element));
  const url = fields.url("logo") ?? fields.url("atom:logo") ?? artwork ?? fields.first("image", bare);
  return url ? { url } : undefined;
}

// UserLand's RSS 0.91 counts the hours from 1 to 24.
const toHour = (text: string) => (/^(?:[01]?\d|2[0-4])$/.test(text) ? Number(text) % 24 : undefined);
const toWeekday = (text: string) => WEEKDAYS.find((day) => day.toLowerCase() === text.toLowerCase());

function readList<T>(fields: Fields, key: string, itemKey: string, read: (text: string) => T | undefined): T[] {
  const itemsOf = (list: Element) => fields.inside(list).each(itemKey, (item) => read(textOf(item) ?? ""));
  return distinct(fields.all(key).flatMap(itemsOf));
}

const distinct = <T>(values: T[]): T[] => (values.length > 1 ? [...new Set(values)] : values);

const readTextInput = (parts: Fields): TextInput | undefined =>
  compactOrNone({
    title: parts.first("title", titleOf),
    description: parts.first("description", titleOf),
    name: parts.text("name"),
    link: parts.url("link"),
  });

const readCloud = (cloud: Element): Cloud | undefined =>
  compactOrNone({
    domain: attribute(cloud, "domain"),
    port: toNumber(attribute(cloud, "port")),
    path: attribute(cloud, "path"),
    registerProcedure: cloud.attributes?.get("registerprocedure"),
    protocol: attribute(cloud, "protocol"),
  });

function readPaging(fields: Fields, links: Link[]): Paging | undefined {
  if (!fields.uses("fh") && links.every(({ rel }) => rel === "alternate" || rel === "self")) return undefined;
  return compactOrNone({
    first: linkTo(links, "first"),
    last: linkTo(links, "last"),
    next: linkTo(links, "next"),
    previous: linkTo(links, "previous") ?? linkTo(links, "prev"),
    current: linkTo(links, "current"),
    prevArchive: linkTo(links, "prev-archive"),
    nextArchive: linkTo(links, "next-archive"),
    complete: fields.first("fh:complete", () => true),
    archive: fields.first("fh:archive", () => true),
  });
}

function endingOf(fields: Fields): Feed["ended"] {
  if (fields.text("itunes:complete")?.toLowerCase() === "yes") return "itunes:complete";
  if (fields.first("podcast:updatefrequency", (element) => toBoolean(rdfAttribute(element, "complete")))) {
    return "podcast:updateFrequency";
  }
  return fields.all("newlocation").length > 0 && !fields.text("newlocation") ? "newLocation" : undefined;
}

function readSyndication(fields: Fields): Syndication | undefined {
  if (!fields.uses("sy")) return undefined;
  const period = fields.text("sy:updateperiod")?.toLowerCase();
  return compactOrNone({
    updatePeriod: PERIODS.find((known) => known === period),
    updateFrequency: toNumber(fields.text("sy:updatefrequency")) || undefined,
    updateBase: fields.first("sy:updatebase", dateOf),
  });
}
