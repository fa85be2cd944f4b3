// Netscape's RSS 0.91: a DTD with no namespaces, no HTML, and limits on everything.
import { textToHtml } from "../escape.js";
import { htmlToText } from "../html-line.js";
import type { FeedInput, WrittenFeed } from "./input.js";
import { RSS_091_LIMITS as MOST } from "./requirements.js";
import { writeChannel } from "./rss.js";
import { absolute, rssProse, rssText, shorten } from "./values.js";
import { XmlWriter } from "./xml.js";

const DOCTYPE =
  '<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "http://www.rssboard.org/rss-0.91.dtd">\n';

export function writeRss091(feed: FeedInput): WrittenFeed {
  const xml = new XmlWriter();
  xml.group("channel", "", () => {
    writeChannel(xml, limitChannel(feed), "textinput");
    for (const { title, url, summary, content } of feed.entries?.slice(0, MOST.items) ?? []) {
      xml.entry("item", "", () => {
        xml.text("title", rssText(cut(title, MOST.title)));
        xml.text("link", absolute(url, feed.siteUrl));
        // Readers take a description for HTML in any version, so even this text is escaped as HTML.
        const text = cut(htmlToText(summary ?? content ?? ""), MOST.description, textToHtml);
        if (text) xml.text("description", textToHtml(text));
      });
    }
  });
  return xml.finish("rss", ' version="0.91"', DOCTYPE);
}

/** As much of the text as keeps within the limit once it is escaped. */
function cut(text: string | undefined, most: number, escaped: (text: string) => string | undefined = rssText) {
  if (text == null) return undefined;
  for (let length = most; ; ) {
    const short = shorten(text, length);
    const excess = (escaped(short)?.length ?? 0) - most;
    if (excess <= 0) return short;
    // No escape is longer than five characters.
    length = Math.min(length, short.length) - Math.ceil(excess / 5);
  }
}

function limitChannel(feed: FeedInput): FeedInput {
  const { image, textInput } = feed;
  // Half of an address or a rating is worse than none.
  const intact = (text: string | undefined, most: number) => (text && text.length <= most ? text : undefined);
  const link = (url: string | undefined) => intact(absolute(url, feed.siteUrl), MOST.url);
  return {
    ...feed,
    title: cut(feed.title, MOST.title),
    description: cut(feed.description, MOST.description, rssProse),
    copyright: cut(feed.copyright, MOST.credit, rssProse),
    managingEditor: intact(feed.managingEditor, MOST.credit),
    webMaster: intact(feed.webMaster, MOST.credit),
    docs: link(feed.docs),
    rating: intact(feed.rating, MOST.rating),
    image: image && {
      ...image,
      url: link(image.url) ?? "",
      link: link(image.link),
      title: cut(image.title, MOST.title),
      description: cut(image.description, MOST.imageDescription),
    },
    textInput: textInput && {
      title: cut(textInput.title, MOST.title),
      description: cut(textInput.description, MOST.description),
      name: intact(textInput.name, MOST.inputName),
      link: link(textInput.link),
    },
  };
}
