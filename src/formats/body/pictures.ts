// What a picture is, told from its address and its attributes. Lists use this too, so it imports nothing heavy.
import { unescape as unescapeUrl } from "node:querystring";
import { isWebUrl } from "../urls.js";
import { type Described, kindOf } from "./enclosures.js";
import { type Attributes, isHidden } from "./hidden.js";

const TRACKER =
  /^https?:\/\/(?:feeds\.feedburner\.com\/~(?:r|ff)\/|[\w.]+\/~(?:a|at|ff?|c)\/[^?]*\?[id]=|[\w.]+\.(?:doubleclick\.net|pheedo\.com)\/|(?:pixel|stats)\.(?:wp|wordpress)\.com\/|medium\.com\/_\/stat|www\.google-analytics\.com\/|pixel\.quantserve\.com\/|feedpress\.me\/link\/.*\.gif|www\.facebook\.com\/tr\b|[\w.]+\.met\.vgwort\.de\/|feeds\.wordpress\.com\/1\.0\/|[\w.]+\.feedsportal\.com\/|counter\.theconversation\.com\/|media\.npr\.org\/include\/images\/tracking\/|assets\.feedblitz\.com\/i\/)/i;
const DECORATION = /gravatar\.com\/avatar|\/avatars?[/.]|shields\.io\/|\/badges?[/.]|\/(?:spacer|blank|pixel)\.gif/i;
const EMOJI_CLASS = /(?:^|\s)(?:wp-smiley|(?:custom[-_]|tw)?emoji(?:one)?|emoticon|smil(?:ey|ie))(?:\s|$)/i;
const EMOJI_ADDRESS = /\/images\/core\/emoji\/|\/twemoji[/@]|\/images\/smilies\//;

export const isTracker = (url: string): boolean => TRACKER.test(url);

/** Whether an address is that of a picture which says nothing of its entry, such as an avatar or a badge. */
export const isDecoration = (url: string): boolean => isTracker(url) || DECORATION.test(url) || EMOJI_ADDRESS.test(url);

const STYLED = {
  width: /(?:^|[;\s])width\s*:\s*([\w.%]+)/i,
  height: /(?:^|[;\s])height\s*:\s*([\w.%]+)/i,
};

/** A picture's width or height in pixels, where it states one. */
export function sizeOf(attributes: Attributes, side: "width" | "height"): number | undefined {
  const size = attributes[side]?.trim() || attributes.style?.match(STYLED[side])?.[1];
  return size && /^[\d.]+(?:px)?$/.test(size) ? Number.parseFloat(size) : undefined;
}

/** Whether a picture is meant to be as high as the text around it. */
export function isEmoji({ class: names = "", src = "", style }: Attributes): boolean {
  const height = style?.match(STYLED.height)?.[1] ?? "";
  return EMOJI_CLASS.test(names) || EMOJI_ADDRESS.test(src) || /^(?:1|[01]?\.\d+)r?em$/.test(height);
}

/** The address that a script would load once the picture is scrolled to. */
export const lazySource = (attributes: Attributes): string | undefined =>
  attributes["data-src"] ?? attributes["data-lazy-src"] ?? attributes["data-original"] ?? attributes["data-orig-src"];

export const sourceSet = (attributes: Attributes): string | undefined =>
  attributes["data-srcset"] ?? attributes["data-lazy-srcset"] ?? attributes.srcset;

/** Whether an element is too small or too hidden to be there for the reader. */
export function isPixel(attributes: Attributes): boolean {
  if (isHidden(attributes)) return true;
  const sides = (["width", "height"] as const).map((side) => sizeOf(attributes, side) ?? attributes[side]);
  const isTiny = (size: unknown) => typeof size === "number" && size <= 1;
  return sides.some(isTiny) && sides.every((size) => !size || isTiny(size));
}

const SIZE_IN_NAME =
  /(?:[-_.](?:\d{2,4}x\d{2,4}|scaled|thumb(?:nail)?|small|medium|large|w\d{3,4})|@\dx)+$|=[swh]\d[\w-]*$/;
const SIZE_FOLDER =
  /^(?:[swh]\d{2,4}(?:-\w+)*|\d{2,4}x\d{0,4}|original|full|small|medium|large|thumb(?:nail)?s?|(?:[a-z]{1,2}_[\w.:]+,)+.*|[wh]_\d+)$/;
const SIZE_PARAMETER = /^(?:w|h|width|height|size|resize|fit|crop|q|quality|auto|fm|format|dpr|s|ssl|strip|itok)=/;

/** The same for two addresses of one picture, whatever its size, its format and the service that scales it. */
export function pictureKey(url: string): string {
  const whole = unescapeUrl(url).toLowerCase();
  // A service that scales pictures has the original's address inside its own.
  const inner = Math.max(whole.lastIndexOf("http://"), whole.lastIndexOf("https://"), 0);
  const [path = "", query = ""] = whole
    .slice(inner)
    .replace(/^https?:\/\/(?:i\d\.wp\.com\/)?[^/]*/, "")
    .split("?");
  const folders = path.split("/");
  const file = (folders.pop() ?? "").slice(-300);
  const name = file.replace(/(?:\.(?:jpe?g|png|gif|webp|avif))+(?:&.*)?$/, "").replace(SIZE_IN_NAME, "");
  const parameters = query.split("&").filter((parameter) => !SIZE_PARAMETER.test(parameter));
  // A long name with digits is a picture's own, in whichever folder it is.
  if (name !== file && name.length >= 16 && /\d/.test(name)) return name;
  return [...folders.filter((folder) => folder.length > 200 || !SIZE_FOLDER.test(folder)), name, parameters].join("/");
}

/** An address that states no width is the original's. */
const widthOf = ({ url, width }: Described) =>
  width ?? Number(url.match(/[?&](?:w|width)=(\d+)|[-_/](\d{2,4})x\d{2,4}\b/)?.findLast(Boolean) ?? Infinity);

/** The pictures among enclosures, each once, in its largest size. */
export function attachedPictures(enclosures: Described[]): Described[] {
  const all = enclosures.filter((one) => kindOf(one) === "picture" && isWebUrl(one.url) && !isDecoration(one.url));
  if (all.length < 2) return all;
  // A group holds sizes of one picture, but some feeds use it for a gallery, whose pictures are told by their texts.
  const keyOf = ({ group, width, description, url }: Described) =>
    group && width ? `${group} ${description ?? ""}` : pictureKey(url);
  const largest = new Map<string, Described>();
  for (const picture of all) {
    const key = keyOf(picture);
    const known = largest.get(key);
    const best = known && widthOf(known) >= widthOf(picture) ? known : picture;
    largest.set(key, { ...best, description: known?.description ?? picture.description });
  }
  return [...largest.values()];
}
