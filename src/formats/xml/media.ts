import { kindOf } from "../body/enclosures.js";
import type { Media } from "../model.js";
import { compact, put, toNumber, toSeconds } from "../values.js";
import { looseHtmlOf, plainHtmlOf, proseOf, textOf, titleOf } from "./content.js";
import { childrenOf, type Element } from "./elements.js";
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
      const url = pictureIn(fields, thumbnail);
      if (url)
        media.thumbnails.push(compact({ url, width: size(thumbnail, "width"), height: size(thumbnail, "height") }));
    }
  };
  const captions: Fields[] = [];
  for (const [level, fields] of levels.entries()) {
    const before = media.contents.length;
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
    const pictures = level > 0 ? media.contents.slice(before).filter((content) => kindOf(content) === "picture") : [];
    if (pictures.length > 1) for (const picture of pictures) picture.group = level;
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

/** The address in an element that stands for a picture: in an attribute, as its text, or in a `url` inside it. */
export function pictureIn(fields: Fields, element: Element): string | undefined {
  const written = attribute(element, "url") ?? attribute(element, "href") ?? attribute(element, "src");
  if (written) return fields.resolve(element, written);
  if (childrenOf(element).length > 0) {
    const parts = fields.inside(element);
    return parts.url("url") ?? parts.first("img", (image) => parts.urlIn(image, "src"));
  }
  const text = textOf(element);
  const address = text?.match(/^<img\s[^<>]*?\bsrc=["']([^"']+)/i)?.[1] ?? text;
  return address && /^(?:https?:)?\/|^\S+\.\w{3,4}$/i.test(address) ? fields.resolve(element, address) : undefined;
}

const descriptionOf = (element: Element) => (attribute(element, "type") === "html" ? proseOf : titleOf)(element);
