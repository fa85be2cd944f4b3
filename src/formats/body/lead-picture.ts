import { decodeReferences } from "../characters.js";
import { baseFrom, isWebUrl, resolveUrl } from "../urls.js";
import type { Described } from "./enclosures.js";
import { attributesIn } from "./hidden.js";
import { attachedPictures, isDecoration, isEmoji, isPixel, lazySource, sizeOf, sourceSet } from "./pictures.js";

export interface Pictured {
  /** The publisher's HTML. */
  html: string;
  image?: string | null | undefined;
  enclosures?: Described[] | undefined;
  /** What relative URLs in `html` resolve against. */
  baseUrl?: string | null | undefined;
}

const PICTURE_TAG = /<(?:img|video)\s[^<>]*/gi;
const MOST_TAGS = 20;
const LONGEST_URL = 2048;
/** Pixels. What is narrower or lower is an icon or a button. */
const LEAST_SIZE = 50;

const isUsable = (url: string | null | undefined): url is string =>
  !!url && url.length <= LONGEST_URL && isWebUrl(url) && !isDecoration(url);

function addressIn(tag: string): string | undefined {
  const attributes = attributesIn(tag);
  if (/^<v/i.test(tag)) return attributes.poster;
  const least = Math.min(sizeOf(attributes, "width") ?? Infinity, sizeOf(attributes, "height") ?? Infinity);
  if (least < LEAST_SIZE || isPixel(attributes) || isEmoji(attributes)) return undefined;
  if (/\b(?:avatar|badge)\b/i.test(attributes.class ?? "")) return undefined;
  const firstOfSet = sourceSet(attributes)?.match(/[^\s,]\S*/)?.[0];
  const sources = [lazySource(attributes), attributes.src, firstOfSet?.replace(/,$/, "")];
  return sources.find((source) => source && !source.startsWith("data:"));
}

/**
 * The absolute address of the picture that a list shows for an entry: the one that the feed names for it, else the
 * first that is attached, else the first in its text. It runs for every stored entry, so it builds no tree.
 */
export function leadPicture({ html, image, enclosures, baseUrl }: Pictured): string | null {
  if (isUsable(image)) return image;
  const attached = enclosures?.length ? attachedPictures(enclosures)[0]?.url : undefined;
  if (isUsable(attached)) return attached;
  PICTURE_TAG.lastIndex = 0;
  for (let tags = 0; tags < MOST_TAGS; tags++) {
    const tag = PICTURE_TAG.exec(html)?.[0];
    if (!tag) break;
    const written = addressIn(tag);
    const url = written && resolveUrl(decodeReferences(written), baseFrom(baseUrl ?? undefined));
    // Parsing also copies it, so that it does not keep the whole document in memory.
    if (isUsable(url)) return URL.parse(url)?.href ?? null;
  }
  return null;
}
