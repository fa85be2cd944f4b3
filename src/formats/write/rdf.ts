// RSS 1.0. It is RDF, where an attribute needs a namespace: that rules out most podcast elements, and Atom's links.
import type { EntryInput, FeedInput, WrittenFeed } from "./input.js";
import { baseOf, writeDublinCore, writeEnding, writePlainFeedModules } from "./modules.js";
import { textInputLink, writeAuthors, writeTextInput } from "./rss.js";
import { rfc3339 } from "./times.js";
import { isRdf, writeUnknown } from "./unknown.js";
import { absolute, isIri, rssProse, rssText, whole } from "./values.js";
import { attr, XmlWriter } from "./xml.js";

export function writeRdf(feed: FeedInput): WrittenFeed {
  const xml = new XmlWriter("http://purl.org/rss/1.0/");
  const { siteUrl, entries = [] } = feed;
  const about = ({ id, url }: EntryInput) => (isIri(id) ? id : absolute(url, siteUrl));
  const image = absolute(feed.image?.url, siteUrl);
  const input = textInputLink(feed);
  xml.group("channel", attr("rdf:about", isIri(feed.id) ? feed.id : (absolute(feed.selfUrl) ?? siteUrl)), () => {
    xml.text("title", rssText(feed.title));
    xml.text("link", siteUrl);
    xml.text("description", rssProse(feed.description));
    xml.text("dc:language", feed.language);
    xml.text("dc:date", rfc3339(feed.updated));
    xml.text("dcterms:issued", rfc3339(feed.published));
    writeCredits(xml, feed);
    writePlainFeedModules(xml, feed);
    writeEnding(xml, feed, "rdf");
    writeUnknown(xml, feed.unknownElements?.filter(isRdf));
    if (image) xml.empty("image", attr("rdf:resource", image));
    if (input) xml.empty("textinput", attr("rdf:resource", input));
    xml.group("items", "", () =>
      xml.group("rdf:Seq", "", () => {
        for (const entry of entries) xml.empty("rdf:li", attr("rdf:resource", about(entry)));
      }),
    );
  });
  if (image) {
    xml.group("image", attr("rdf:about", image), () => {
      xml.text("title", rssText(feed.image?.title || feed.title));
      xml.text("url", image);
      xml.text("link", absolute(feed.image?.link, siteUrl) ?? siteUrl);
    });
  }
  for (const entry of entries) xml.entry("item", attr("rdf:about", about(entry)), () => writeItem(xml, entry, siteUrl));
  writeTextInput(xml, feed, "textinput", attr("rdf:about", input));
  return xml.finish("rdf:RDF");
}

function writeItem(xml: XmlWriter, entry: EntryInput, siteUrl: string | undefined): void {
  xml.text("title", rssText(entry.title));
  xml.text("link", absolute(entry.url, siteUrl));
  xml.text("dc:date", rfc3339(entry.published));
  xml.text("dcterms:modified", rfc3339(entry.updated));
  writeCredits(xml, entry);
  writeDublinCore(xml, entry.dublinCore);
  for (const { url, type, length } of entry.enclosures ?? []) {
    const resource = attr("rdf:resource", absolute(url, siteUrl) ?? url);
    xml.empty("enc:enclosure", resource + attr("enc:type", type) + attr("enc:length", whole(length)));
  }
  xml.html("description", entry.summary, baseOf(entry));
  xml.html("content:encoded", entry.content, baseOf(entry));
  writeUnknown(xml, entry.unknownElements?.filter(isRdf));
}

function writeCredits(xml: XmlWriter, owner: FeedInput | EntryInput): void {
  writeAuthors(xml, owner);
  for (const { term } of owner.categories ?? []) xml.text("dc:subject", rssText(term));
  xml.text("dc:rights", rssProse(owner.copyright));
}
