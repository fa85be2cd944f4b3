// The namespaces that RSS and Atom share.
import type { DublinCore, ItunesEpisode, ItunesShow, Media, PodcastPerson } from "../model.js";
import type { Draft, EntryInput, FeedInput } from "./input.js";
import { rfc3339 } from "./times.js";
import { holds, mediaBeside, without, writeUnknown } from "./unknown.js";
import { rssProse, rssText, whole } from "./values.js";
import { attr, type XmlWriter } from "./xml.js";

const PAGES = ["first", "last", "next", "previous", "current"] as const;
const DUBLIN_CORE = ["identifier", "type", "format", "source", "relation", "coverage"] as const;

/** The feed's links to itself, its hubs and its other pages. Atom 0.3 wants a type even for a hub. */
export function writeFeedLinks(xml: XmlWriter, feed: FeedInput, element: string, type: string, hubType?: string): void {
  const link = (rel: string, href: string | undefined, type?: string) => {
    if (href) xml.empty(element, attr("rel", rel) + attr("type", type) + xml.link("href", href));
  };
  link("self", feed.selfUrl, type);
  for (const hub of feed.hubs ?? []) link("hub", hub, hubType);
  for (const rel of PAGES) link(rel, feed.paging?.[rel], type);
  link("prev-archive", feed.paging?.prevArchive, type);
  link("next-archive", feed.paging?.nextArchive, type);
}

/** Blog engines add an iTunes author or owner to feeds that are no podcasts. */
const isPodcast = ({ itunes, entries }: FeedInput): boolean =>
  Boolean(itunes?.image || itunes?.categories?.length || itunes?.explicit != null || entries?.some(isEpisode));

const isEpisode = ({ itunes, enclosures }: EntryInput) =>
  itunes && enclosures?.some(({ type }) => /^(?:audio|video)/.test(type ?? ""));

/**
 * RSS and Atom have no end marker of their own. The W3C's validator rejects Apple's, so only a podcast gets that.
 * In RDF, an attribute needs a prefix and allows no text beside it.
 */
export function writeEnding(xml: XmlWriter, feed: FeedInput, syntax: "xml" | "rdf"): void {
  if (!feed.ended) return;
  if (feed.ended !== "podcast:updateFrequency" && isPodcast(feed)) xml.text("itunes:complete", "Yes");
  else if (syntax === "rdf") xml.empty("podcast:updateFrequency", ' podcast:complete="true"');
  else xml.text("podcast:updateFrequency", "Ended", ' complete="true"');
}

/** The modules whose elements have no attributes, and so are also valid in RSS 1.0's RDF. */
export function writePlainFeedModules(xml: XmlWriter, feed: FeedInput): void {
  xml.text("sy:updatePeriod", feed.syndication?.updatePeriod);
  xml.text("sy:updateFrequency", whole(feed.syndication?.updateFrequency) || undefined);
  xml.text("sy:updateBase", rfc3339(feed.syndication?.updateBase));
  writeDublinCore(xml, feed.dublinCore);
  if (feed.paging?.complete) xml.empty("fh:complete");
  if (feed.paging?.archive) xml.empty("fh:archive");
  xml.text("itunes:new-feed-url", feed.newUrl);
}

export function writeDublinCore(xml: XmlWriter, values: DublinCore | undefined): void {
  xml.text("dc:publisher", rssText(values?.publisher));
  if (values) for (const name of DUBLIN_CORE) xml.text(`dc:${name}`, values[name]);
}

export function writeFeedModules(xml: XmlWriter, feed: FeedInput): void {
  writePlainFeedModules(xml, feed);
  writeEnding(xml, feed, "xml");
  const { itunes, podcast, unknownElements: unknown } = feed;
  if (itunes) {
    writeItunes(xml, itunes);
    xml.text("itunes:type", itunes.type);
    const { name, email } = itunes.owner ?? {};
    if (name || email) {
      xml.group("itunes:owner", "", () => {
        xml.text("itunes:name", rssProse(name));
        xml.text("itunes:email", email);
      });
    }
    for (const { text, subcategories } of itunes.categories ?? []) {
      if (!subcategories?.length) xml.empty("itunes:category", attr("text", text));
      else {
        xml.group("itunes:category", attr("text", text), () => {
          for (const subcategory of subcategories) xml.empty("itunes:category", attr("text", subcategory));
        });
      }
    }
  }
  if (podcast) {
    xml.text("podcast:guid", podcast.guid);
    if (podcast.locked != null && !holds(unknown, "podcast:locked"))
      xml.text("podcast:locked", podcast.locked ? "yes" : "no");
    xml.text("podcast:medium", podcast.medium);
    for (const { url, text } of podcast.funding ?? [])
      xml.text("podcast:funding", rssText(text) ?? "", xml.link("url", url));
    writePersons(xml, podcast.persons);
  }
  writeUnknown(xml, feed.ended ? without(unknown, "podcast:updateFrequency") : unknown);
}

/** `more` are enclosures for which the format itself has no room. */
export function writeEntryModules(xml: XmlWriter, entry: EntryInput, more: EntryInput["enclosures"] = []): void {
  const { itunes, podcast, media, image, unknownElements: unknown } = entry;
  writeDublinCore(xml, entry.dublinCore);
  if (image && image !== itunes?.image && !media?.thumbnails?.some(({ url }) => url === image)) {
    xml.empty("media:thumbnail", xml.link("url", image));
  }
  if (more.length > 0) {
    const listed = new Set(media?.contents?.map(({ url }) => url));
    writeMedia(xml, { contents: more.filter(({ url }) => !listed.has(url)) });
  }
  if (media) writeMedia(xml, mediaBeside(media, unknown, xml.base ?? entry.baseUrl));
  if (itunes) {
    writeItunes(xml, itunes);
    xml.text("itunes:title", rssText(itunes.title));
    xml.text("itunes:duration", whole(itunes.duration));
    xml.text("itunes:season", whole(itunes.season) || undefined);
    xml.text("itunes:episode", whole(itunes.episode) || undefined);
    xml.text("itunes:episodeType", itunes.episodeType);
  }
  if (podcast) {
    const { chapters } = podcast;
    if (!holds(unknown, "podcast:season")) xml.text("podcast:season", whole(podcast.season));
    if (!holds(unknown, "podcast:episode")) xml.text("podcast:episode", podcast.episode);
    if (chapters) {
      const type = chapters.type ?? "application/json+chapters";
      xml.empty("podcast:chapters", xml.link("url", chapters.url) + attr("type", type));
    }
    for (const { url, type = "text/plain", language, rel } of podcast.transcripts ?? []) {
      const attributes = xml.link("url", url) + attr("type", type) + attr("language", language) + attr("rel", rel);
      xml.empty("podcast:transcript", attributes);
    }
    for (const { start, duration, title } of podcast.soundbites ?? []) {
      xml.text("podcast:soundbite", rssText(title) ?? "", attr("startTime", start) + attr("duration", duration));
    }
    writePersons(xml, podcast.persons);
  }
  xml.text("yt:videoId", entry.youtube?.videoId);
  xml.text("yt:channelId", entry.youtube?.channelId);
  writeUnknown(xml, unknown);
}

function writeItunes(xml: XmlWriter, itunes: Draft<ItunesShow> | Draft<ItunesEpisode>): void {
  xml.text("itunes:author", rssText(itunes.author));
  xml.text("itunes:subtitle", rssText(itunes.subtitle));
  xml.html("itunes:summary", itunes.summary);
  if (itunes.image) xml.empty("itunes:image", xml.link("href", itunes.image));
  xml.text("itunes:explicit", itunes.explicit);
  if (itunes.block != null) xml.text("itunes:block", itunes.block ? "Yes" : "No");
  if (itunes.keywords?.length) xml.text("itunes:keywords", itunes.keywords.join(","));
}

function writePersons(xml: XmlWriter, persons: readonly PodcastPerson[] | undefined): void {
  for (const { name, role, group, image, url } of persons ?? []) {
    const attributes = attr("role", role) + attr("group", group) + xml.link("img", image) + xml.link("href", url);
    xml.text("podcast:person", rssText(name), attributes);
  }
}

function writeMedia(xml: XmlWriter, media: Draft<Media>): void {
  const size = (picture: { width?: number; height?: number }) =>
    attr("width", whole(picture.width)) + attr("height", whole(picture.height));
  xml.text("media:title", rssText(media.title));
  xml.text("media:description", rssText(media.description));
  for (const content of media.contents ?? []) {
    const { url, type, length, medium, duration } = content;
    const file = xml.link("url", url) + attr("type", type) + attr("fileSize", whole(length));
    const attributes = file + attr("medium", medium) + attr("duration", whole(duration)) + size(content);
    if (content.description == null) xml.empty("media:content", attributes);
    else xml.group("media:content", attributes, () => xml.text("media:description", rssText(content.description)));
  }
  for (const thumbnail of media.thumbnails ?? []) {
    xml.empty("media:thumbnail", xml.link("url", thumbnail.url) + size(thumbnail));
  }
}

/** An `xml:base` for the entry's HTML, where readers would otherwise take another base. */
export const baseOf = ({ baseUrl, url }: EntryInput): string =>
  baseUrl && baseUrl !== url ? attr("xml:base", baseUrl) : "";
