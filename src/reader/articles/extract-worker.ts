import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { messageOf } from "../../errors.js";
import { splitAtDepthLimit } from "../../formats/html-depth.js";

export type Request = { page: string; url: string };
export type Reply = { html?: string; error?: string };

const MOST_ELEMENTS = 50_000;

function toDocument(html: string) {
  const { document } = parseHTML(html);
  if (document.querySelector("html > body")) return document;
  // A page may leave these tags out, and linkedom does not supply them.
  return parseHTML(
    `<html><body>${html.replace(/<(?:!doctype|\/?(?:html|head|body))(?:\s[^<>]*)?>/gi, "")}</body></html>`,
  ).document;
}

/** The main content of a web page, as untrusted HTML with absolute URLs. Empty where it has none. */
function readable({ page, url }: Request): string {
  const [html, tooDeep] = splitAtDepthLimit(page.replaceAll("\0", ""));
  if (tooDeep) throw new Error("it nests too deeply");
  const document = toDocument(html);
  if (document.querySelectorAll("*").length > MOST_ELEMENTS)
    throw new Error(`it has more than ${MOST_ELEMENTS} elements`);
  const base = URL.parse(document.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
  // Readability makes links and pictures absolute by these.
  Object.defineProperties(document, { baseURI: { value: base }, documentURI: { value: url } });
  return new Readability(document).parse()?.content ?? "";
}

export default function extract(request: Request): Reply {
  try {
    return { html: readable(request) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
