// RSS 0.92 and 2.0. The first has no namespaces, and fewer elements.
import { WEEKDAYS } from "../date-names.js";
import type { EntryInput, FeedInput, WrittenFeed } from "./input.js";
import { baseOf, writeEntryModules, writeFeedLinks, writeFeedModules } from "./modules.js";
import { rfc822, rfc3339 } from "./times.js";
import { absolute, isBlank, isMailbox, nameOf, rssProse, rssText, whole } from "./values.js";
import { attr, XmlWriter } from "./xml.js";

export function writeRss(feed: FeedInput, version: "0.92" | "2.0"): WrittenFeed {
  const xml = new XmlWriter("", feed.siteUrl);
  const modern = version === "2.0";
  xml.group("channel", "", () => {
    writeChannel(xml, feed, "textInput");
    const { domain, port, path, registerProcedure = "", protocol } = feed.cloud ?? {};
    if (domain && protocol) {
      const place = attr("domain", domain) + attr("port", whole(port) ?? 80) + attr("path", path ?? "/");
      xml.empty("cloud", place + attr("registerProcedure", registerProcedure) + attr("protocol", protocol));
    }
    if (modern) writeModernChannel(xml, feed);
    for (const entry of feed.entries ?? []) {
      xml.entry("item", "", () => {
        writeItem(xml, entry, feed.siteUrl);
        if (modern) writeModernItem(xml, entry, feed.siteUrl);
        else xml.html("description", entry.summary ?? entry.content);
        // Last, as in Atom.
        const source = absolute(entry.source?.url, feed.siteUrl);
        if (source) xml.text("source", rssText(entry.source?.title) ?? "", attr("url", source));
      });
    }
  });
  return xml.finish("rss", attr("version", version));
}

/** The elements that every `rss` channel has had since 0.91. */
export function writeChannel(xml: XmlWriter, feed: FeedInput, inputElement: string): void {
  const { image, siteUrl } = feed;
  xml.text("title", rssText(feed.title));
  xml.text("link", siteUrl);
  xml.text("description", rssProse(feed.description));
  xml.text("language", feed.language);
  xml.text("copyright", rssProse(feed.copyright));
  if (isMailbox(feed.managingEditor)) xml.text("managingEditor", feed.managingEditor);
  if (isMailbox(feed.webMaster)) xml.text("webMaster", feed.webMaster);
  xml.text("pubDate", rfc822(feed.published));
  xml.text("lastBuildDate", rfc822(feed.updated));
  xml.text("docs", absolute(feed.docs, siteUrl));
  xml.text("rating", feed.rating);
  const imageUrl = absolute(image?.url, siteUrl);
  if (image && imageUrl) {
    xml.group("image", "", () => {
      xml.text("url", imageUrl);
      xml.text("title", rssText(image.title || feed.title));
      xml.text("link", absolute(image.link, siteUrl) ?? siteUrl);
      xml.text("width", whole(image.width, 144) || undefined);
      xml.text("height", whole(image.height, 400) || undefined);
      xml.text("description", rssText(image.description));
    });
  }
  writeTextInput(xml, feed, inputElement);
  const hours = new Set(feed.skipHours?.filter((hour) => whole(hour, 24) === hour).map((hour) => hour % 24));
  writeList(xml, "skipHours", "hour", hours);
  writeList(xml, "skipDays", "day", new Set(feed.skipDays?.filter((day) => WEEKDAYS.includes(day))));
}

/** The text input's address, if it has the name and address without which it cannot work. */
export const textInputLink = ({ textInput, siteUrl }: FeedInput): string | undefined =>
  textInput?.name ? absolute(textInput.link, siteUrl) : undefined;

export function writeTextInput(xml: XmlWriter, feed: FeedInput, element: string, attributes = ""): void {
  const link = textInputLink(feed);
  if (!link) return;
  const { name, title = name, description = title } = feed.textInput ?? {};
  xml.group(element, attributes, () => {
    xml.text("title", rssText(title));
    xml.text("description", rssText(description));
    xml.text("name", name);
    xml.text("link", link);
  });
}

function writeList(xml: XmlWriter, list: string, element: string, values: Set<string | number>): void {
  if (values.size === 0) return;
  xml.group(list, "", () => {
    for (const value of values) xml.text(element, value);
  });
}

function writeModernChannel(xml: XmlWriter, feed: FeedInput): void {
  if (feed.id && feed.id !== feed.podcast?.guid) xml.text("atom:id", feed.id);
  writeFeedLinks(xml, feed, "atom:link", "application/rss+xml");
  xml.text("atom:icon", feed.icon);
  xml.text("generator", rssText(feed.generator));
  xml.text("ttl", whole(feed.ttl));
  writeCategories(xml, feed);
  const editor = isMailbox(feed.managingEditor) ? feed.managingEditor.split(" ")[0] : undefined;
  const others = feed.authors?.filter(({ email }) => !editor || email !== editor);
  writeAuthors(xml, { ...feed, authors: others }, feed.managingEditor == null ? "managingEditor" : undefined);
  writeFeedModules(xml, feed);
}

function writeItem(xml: XmlWriter, entry: EntryInput, siteUrl: string | undefined): void {
  xml.text("title", rssText(entry.title));
  xml.text("link", absolute(entry.url, siteUrl));
  writeCategories(xml, entry);
  const [enclosure] = entry.enclosures ?? [];
  if (enclosure) {
    const { url, length, type } = enclosure;
    // The RSS Advisory Board's profile asks for 0 where the length is not known.
    xml.empty("enclosure", xml.link("url", url) + attr("length", whole(length) ?? 0) + attr("type", type));
  }
}

function writeModernItem(xml: XmlWriter, entry: EntryInput, siteUrl: string | undefined): void {
  const { id, url, content } = entry;
  if (id) xml.text("guid", id, id === url && /^https?:/.test(id) ? "" : ' isPermaLink="false"');
  xml.text("pubDate", rfc822(entry.published));
  xml.text("atom:updated", rfc3339(entry.updated));
  xml.text("comments", absolute(entry.commentsUrl, siteUrl));
  writeAuthors(xml, entry, "author");
  xml.text("dc:rights", rssProse(entry.copyright));
  const base = baseOf(entry);
  xml.html("description", entry.summary ?? (isBlank(entry.title) ? content : undefined), base);
  xml.html("content:encoded", content, base);
  writeEntryModules(xml, entry, entry.enclosures?.slice(1));
}

function writeCategories(xml: XmlWriter, { categories }: FeedInput | EntryInput): void {
  for (const { term, scheme } of categories ?? []) xml.text("category", rssText(term), attr("domain", scheme));
}

/** RSS's own element holds one person, and only with an e-mail address. Dublin Core takes the other names. */
export function writeAuthors(xml: XmlWriter, owner: FeedInput | EntryInput, element?: string): void {
  owner.authors?.forEach((author, index) => {
    if (element && index === 0 && isMailbox(author.email)) {
      xml.text(element, author.name ? `${author.email} (${rssProse(author.name)})` : author.email);
    } else xml.text("dc:creator", rssProse(nameOf(author)));
  });
  for (const contributor of owner.contributors ?? []) xml.text("dc:contributor", rssProse(nameOf(contributor)));
}
