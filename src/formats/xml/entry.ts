// Reads an RSS item or an Atom entry.
import type { Entry, Person, Source } from "../model.js";
import { baseFrom } from "../urls.js";
import { compactOrNone, put } from "../values.js";
import { atomHtmlOf, htmlOf, looseHtmlOf, textOf, titleOf, xhtmlOf } from "./content.js";
import { childrenOf, type Element, writtenIn } from "./elements.js";
import { attribute, baseWithin, dateOf, Fields, type Read, rdfAttribute } from "./fields.js";
import { type Link, linkTo, pageLink, readEnclosures, readLinks, webUrl } from "./links.js";
import { pictureIn, readMedia } from "./media.js";
import { readItunesEpisode, readPodcastEpisode } from "./podcasts.js";
import { CONTRIBUTORS, readCategories, readCopyright, readDublinCore, readPeople, readTitle } from "./shared-fields.js";

/** What an entry takes from its feed. */
interface Surroundings {
  isAtom: boolean;
  base: string | undefined;
  /** Whether `base` comes from an `xml:base`. */
  baseIsDeclared: boolean;
}

const AUTHORS = ["author", "atom:author", "dc:creator", "dc:author", "dcterms:creator"];
const PUBLISHED = [
  "pubdate",
  "published",
  "issued",
  "atom:published",
  "dcterms:issued",
  "dc:date",
  "dcterms:created",
  "created",
  "dcterms:date",
  "prism:publicationdate",
  "date",
];
const IMAGES = ["image", "thumbnail"];
const UPDATED = ["updated", "modified", "atom:updated", "atom:modified", "dcterms:modified"];

export function readEntry(element: Element, feed: Surroundings): Entry {
  const isAtom = element.name.key !== "item" || feed.isAtom;
  const fields = new Fields(childrenOf(element), baseWithin(element, feed.base));
  const links = readLinks(fields);
  const media = readMedia(fields);
  const itunes = readItunesEpisode(fields);

  // The body's own xml:base wins, and the content is read after the summary.
  let body: Element | undefined;
  const html = (key: string, read: Read<string>) =>
    !fields.mayHave(key)
      ? undefined
      : fields.first(key, (candidate) => {
          const value = read(candidate);
          if (value) body = candidate;
          return value;
        });
  const summary =
    html("description", htmlOf) ??
    html("summary", isAtom ? atomHtmlOf : looseHtmlOf) ??
    html("atom:summary", atomHtmlOf) ??
    html("dc:description", htmlOf) ??
    html("itunes:summary", looseHtmlOf) ??
    media?.summary() ??
    html("itunes:subtitle", looseHtmlOf);
  const content =
    (isAtom ? html("content", atomHtmlOf) : undefined) ??
    html("content:encoded", htmlOf) ??
    html("atom:content", atomHtmlOf) ??
    html("xhtml:body", xhtmlOf)?.replace(/^<body[^>]*>|<\/body>$/g, "") ??
    (isAtom ? undefined : (html("content", htmlOf) ?? html("fullitem", htmlOf) ?? html("body", htmlOf)));

  const id = fields.text(isAtom ? "id" : "guid") ?? fields.best(["guid", "atom:id", "id"], textOf);
  const about = rdfAttribute(element, "about");
  const url = pageLink(links) ?? fields.first("guid", (guid) => permalink(fields, guid)) ?? webUrl(about);
  const wrapper = body?.hasMarkup ? wrapperWithBase(body) : undefined;
  const baseIsDeclared =
    feed.baseIsDeclared || fields.base !== feed.base || wrapper || body?.attributes?.get("xml:base");
  let declaredBase = baseIsDeclared ? (body ? baseWithin(body, fields.base) : fields.base) : undefined;
  if (wrapper) declaredBase = baseWithin(wrapper, declaredBase);

  const entry = {} as Entry;
  const title = readTitle(fields, isAtom) ?? media?.media.title;
  const ownBase = declaredBase ? undefined : baseFrom(webUrl(url));
  const baseUrl = ownBase ?? element.source.urls.allow(declaredBase ?? feed.base);
  const published = fields.best(PUBLISHED, dateOf);
  const updated = fields.best(UPDATED, dateOf);
  // The fields that most entries have are set by name, which is several times quicker than `put`.
  if (id ?? about) entry.id = id ?? about;
  if (url) entry.url = url;
  if (title) entry.title = title;
  if (summary) entry.summary = summary;
  if (content) entry.content = content;
  if (baseUrl) entry.baseUrl = baseUrl;
  if (published) entry.published = published;
  if (updated) entry.updated = updated;
  entry.authors = readAuthors(fields);
  entry.contributors = readPeople(fields, CONTRIBUTORS);
  entry.categories = readCategories(fields);
  entry.enclosures = readEnclosures(fields, links, media?.media);
  const commentsUrl = fields.first("comments", (comments) => commentsPage(fields, comments));
  put(entry, "commentsUrl", commentsUrl ?? repliesPage(links));
  put(entry, "copyright", readCopyright(fields, isAtom));
  const artwork = media?.media.thumbnails[0]?.url ?? itunes?.image;
  put(entry, "image", artwork ?? fields.best(IMAGES, (image) => pictureIn(fields, image)));
  const source = fields.best(["source", "atom:source"], (source) => readSource(fields, source));
  put(entry, "source", source);
  put(entry, "dublinCore", readDublinCore(fields));
  put(entry, "media", media?.media);
  put(entry, "itunes", itunes);
  put(entry, "podcast", readPodcastEpisode(fields));
  put(entry, "youtube", readYoutube(fields));
  return entry;
}

function readYoutube(fields: Fields): Entry["youtube"] {
  if (!fields.uses("yt")) return undefined;
  return compactOrNone({ videoId: fields.text("yt:videoid"), channelId: fields.text("yt:channelid") });
}

/** XHTML's wrapping `div` is dropped, but its `xml:base` still holds for what was in it. */
const wrapperWithBase = (body: Element): Element | undefined =>
  /^\s*<(?:\w+:)?div\s[^<>]*xml:base/.test(writtenIn(body)) ? childrenOf(body)[0] : undefined;

/** Some publishers give the number of comments here. */
function commentsPage(fields: Fields, comments: Element): string | undefined {
  const text = textOf(comments) ?? rdfAttribute(comments, "resource");
  return text && !/^\d+$/.test(text) ? fields.resolve(comments, text) : undefined;
}

const repliesPage = (links: Link[]) => links.find(({ rel, type }) => rel === "replies" && type?.includes("html"))?.url;

/** A guid is a permalink unless it says otherwise, but many that say nothing are only numbers or hashes. */
function permalink(fields: Fields, guid: Element): string | undefined {
  const claim = attribute(guid, "ispermalink")?.toLowerCase();
  const text = textOf(guid);
  if (!text || claim === "false") return undefined;
  return webUrl(claim === "true" || text.startsWith("/") ? fields.resolve(guid, text) : text);
}

/** An Atom entry with no author takes its source's. */
function readAuthors(fields: Fields): Person[] {
  let authors = readPeople(fields, AUTHORS);
  if (authors.length === 0) authors = readPeople(fields, ["itunes:author"]);
  if (authors.length > 0) return authors;
  const source = fields.all("source")[0] ?? fields.all("atom:source")[0];
  return source ? readPeople(fields.inside(source), AUTHORS) : authors;
}

function readSource(fields: Fields, source: Element): Source | undefined {
  const url = fields.urlIn(source, "url");
  const parts = fields.inside(source);
  if (url || childrenOf(source).length === 0) return compactOrNone({ title: titleOf(source), url });
  const links = readLinks(parts);
  return compactOrNone({ title: readTitle(parts, true), url: linkTo(links, "self") ?? pageLink(links) });
}
