import type { Media } from "../model.js";
import { compact, put, toNumber, toSeconds } from "../values.js";
import { looseHtmlOf, plainHtmlOf, proseOf, titleOf } from "./content.js";
import type { Element } from "./elements.js";
import { attribute, type Fields } from "./fields.js";

/** Media RSS, whose elements may stand in the entry, in a `media:group` or in a `media:content`. */
export function readMedia(entry: Fields): { media: Media; summary: () => string | undefined } | undefined {
  if (!entry.uses("media")) return undefined;
  const media: Media = { contents: [], thumbnails: [] };
  const levels = [entry, ...entry.each("media:group", (group) => entry.inside(group))];
  const size = (element: Element, name: string) => toNumber(attribute(element, name));
  const addDetails = (fields: Fields) => {
    put(media, "title", media.title ?? fields.first("media:title", titleOf));
    for (const thumbnail of fields.all("media:thumbnail")) {
      const url = fields.urlIn(thumbnail, "url");
      if (url)
        media.thumbnails.push(compact({ url, width: size(thumbnail, "width"), height: size(thumbnail, "height") }));
    }
  };
  const captions: Fields[] = [];
  for (const fields of levels) {
    addDetails(fields);
    put(media, "description", media.description ?? fields.first("media:description", descriptionOf));
    for (const content of fields.all("media:content")) {
      const details = content.hasMarkup ? fields.inside(content) : undefined;
      if (details) captions.push(details);
      const url = fields.urlIn(content, "url");
      if (!url) continue;
      media.contents.push(
        compact({
          url,
          type: attribute(content, "type"),
          length: size(content, "filesize"),
          medium: attribute(content, "medium"),
          width: size(content, "width"),
          height: size(content, "height"),
          duration: toSeconds(attribute(content, "duration")),
          description: details?.first("media:description", descriptionOf),
        }),
      );
    }
  }
  captions.forEach(addDetails);
  // YouTube's descriptions are as their authors typed them, so a tag in one is only spoken of.
  const summaryOf = (element: Element) =>
    (attribute(element, "type") === "plain" || entry.uses("yt") ? plainHtmlOf : looseHtmlOf)(element);
  const summary = () => {
    for (const fields of levels.concat(captions)) {
      const html = fields.first("media:description", summaryOf);
      if (html) return html;
    }
    return undefined;
  };
  return { media, summary };
}

const descriptionOf = (element: Element) => (attribute(element, "type") === "html" ? proseOf : titleOf)(element);
