import { DomUtils } from "htmlparser2";
import { invalid } from "../../errors.js";
import { withoutControls } from "../characters.js";
import { decodePage } from "../decode.js";
import type { PageOptions } from "../discover.js";
import { oneLine } from "../html-line.js";
import { checkSize } from "../limits.js";
import { baseFrom } from "../urls.js";
import { findDates } from "./dates.js";
import { assignRegions, findLinks, webUrl } from "./links.js";
import { readOutline } from "./outline.js";
import { assignSteps } from "./paths.js";

/** A web page, read once for all the steps that look for posts in it. */
export type Page = ReturnType<typeof readPage>;

const MAX_PAGE_BYTES = 10 * 1024 * 1024;

export const plainText = (text: unknown): string | undefined =>
  (typeof text === "string" && oneLine(withoutControls(text.slice(0, 1000)))) || undefined;

export function readPage(html: Uint8Array | string, { url: address, contentType }: PageOptions) {
  const url = webUrl(baseFrom(address));
  if (!url) throw invalid("The page's address must be a whole http or https URL.");
  checkSize(html, MAX_PAGE_BYTES);
  const outline = readOutline(decodePage(html, contentType));
  assignRegions(outline);
  assignSteps(outline.boxes);
  const named = (name: string) => outline.metadata.filter((element) => element.name === name);
  const base = (webUrl(named("base").find(({ attribs }) => attribs.href)?.attribs.href, url.href) ?? url).href;
  const language = plainText(outline.boxes.find((box) => box.name === "html")?.element.attribs.lang);
  const lineCounts = new Map<string, number>();
  for (const line of outline.text.split("\n"))
    if (line.length < 30) lineCounts.set(line, (lineCounts.get(line) ?? 0) + 1);
  return {
    ...outline,
    url,
    base,
    title: plainText(DomUtils.textContent(named("title").slice(0, 1))),
    language,
    /** The contents of `meta` elements, by name or property. */
    meta: new Map(named("meta").map(({ attribs }) => [attribs.property ?? attribs.name ?? "", attribs.content ?? ""])),
    ...findLinks(outline, url, base),
    /** How often each short line of text occurs. */
    lineCounts,
    dates: findDates(outline, language),
  };
}
