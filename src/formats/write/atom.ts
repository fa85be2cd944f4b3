import type { Person } from "../model.js";
import type { EntryInput, FeedInput, WrittenFeed } from "./input.js";
import { baseOf, writeEntryModules, writeFeedLinks, writeFeedModules } from "./modules.js";
import { rfc3339 } from "./times.js";
import { isMailbox, nameOf, rssProse, rssText, whole } from "./values.js";
import { attr, XmlWriter } from "./xml.js";

const ATOM_1 = {
  root: "",
  namespace: "http://www.w3.org/2005/Atom",
  subtitle: "subtitle",
  rights: "rights",
  updated: "updated",
  published: "published",
  uri: "uri",
  html: ' type="html"',
};
const ATOM_03: Dialect = {
  root: ' version="0.3"',
  namespace: "http://purl.org/atom/ns#",
  subtitle: "tagline",
  rights: "copyright",
  updated: "modified",
  published: "issued",
  uri: "url",
  html: ' type="text/html" mode="escaped"',
};
type Dialect = typeof ATOM_1;

export function writeAtom(feed: FeedInput, version: "0.3" | "1.0"): WrittenFeed {
  const atom = version === "1.0" ? ATOM_1 : ATOM_03;
  const xml = new XmlWriter(atom.namespace);
  xml.text("id", feed.id || undefined);
  xml.text("title", feed.title);
  xml.text(atom.subtitle, feed.description);
  writePageLink(xml, "alternate", feed.siteUrl);
  writeFeedLinks(xml, feed, "link", "application/atom+xml", atom === ATOM_03 ? "text/html" : undefined);
  xml.text(atom.updated, rfc3339(feed.updated));
  writeCredits(xml, feed, atom);
  xml.text(atom.rights, feed.copyright);
  xml.text("generator", feed.generator);
  if (atom === ATOM_1) {
    xml.text("logo", feed.image?.url);
    xml.text("icon", feed.icon);
  }
  writeFeedModules(xml, feed);
  for (const entry of feed.entries ?? []) xml.entry("entry", "", () => writeEntry(xml, entry, atom));
  return xml.finish("feed", atom.root + attr("xml:lang", feed.language));
}

function writeEntry(xml: XmlWriter, entry: EntryInput, atom: Dialect): void {
  xml.text("id", entry.id);
  xml.text("title", entry.title);
  writePageLink(xml, "alternate", entry.url);
  writePageLink(xml, "replies", entry.commentsUrl);
  for (const { url, type, length } of entry.enclosures ?? []) {
    xml.empty("link", ` rel="enclosure"${attr("type", type)}${attr("length", whole(length))}${attr("href", url)}`);
  }
  xml.text(atom.published, rfc3339(entry.published));
  xml.text(atom.updated, rfc3339(entry.updated));
  writeCredits(xml, entry, atom);
  if (atom === ATOM_1) xml.text("rights", entry.copyright);
  else xml.text("dc:rights", rssProse(entry.copyright));
  const attributes = atom.html + baseOf(entry);
  xml.html("summary", entry.summary, attributes);
  xml.html("content", entry.content, attributes);
  writeEntryModules(xml, entry);
  // Last: feedparser takes a media:title that follows a source for the entry's title.
  const { title, url } = entry.source ?? {};
  if (atom === ATOM_1 && (title || url)) {
    xml.group("source", "", () => {
      xml.text("title", title);
      if (url) xml.empty("link", ` rel="self"${attr("href", url)}`);
    });
  }
}

function writePageLink(xml: XmlWriter, rel: string, href: string | undefined): void {
  if (href) xml.empty("link", ` rel="${rel}" type="text/html"${attr("href", href)}`);
}

/** Atom 0.3 has room for one author and no category: Dublin Core takes the rest. */
function writeCredits(xml: XmlWriter, owner: FeedInput | EntryInput, atom: Dialect): void {
  owner.authors?.filter(nameOf).forEach((author, index) => {
    if (atom === ATOM_1 || index === 0) writePerson(xml, "author", author, atom.uri);
    else xml.text("dc:creator", rssProse(nameOf(author)));
  });
  for (const contributor of owner.contributors ?? []) writePerson(xml, "contributor", contributor, atom.uri);
  for (const { term, scheme, label } of owner.categories ?? []) {
    if (atom === ATOM_1)
      xml.empty("category", attr("term", term ?? "") + attr("scheme", scheme) + attr("label", label));
    else xml.text("dc:subject", rssText(term));
  }
}

function writePerson(xml: XmlWriter, element: string, person: Person, uri: string): void {
  if (!nameOf(person)) return;
  xml.group(element, "", () => {
    xml.text("name", nameOf(person));
    if (isMailbox(person.email)) xml.text("email", person.email);
    xml.text(uri, person.url);
  });
}
