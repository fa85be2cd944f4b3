import { runInNewContext } from "node:vm";
import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { SECOND } from "../../duration.js";
import { GodwitError, messageOf } from "../../errors.js";
import { splitAtDepthLimit } from "../../formats/html-depth.js";

const MOST_ELEMENTS = 50_000;
const MOST_TIME = 5 * SECOND;

function toDocument(html: string) {
  const { document } = parseHTML(html);
  if (document.querySelector("html > body")) return document;
  // A page may leave these tags out, and linkedom does not supply them.
  return parseHTML(
    `<html><body>${html.replace(/<(?:!doctype|\/?(?:html|head|body))(?:\s[^<>]*)?>/gi, "")}</body></html>`,
  ).document;
}

function readable(page: string, url: string): string {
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

/** The main content of a web page, as untrusted HTML with absolute URLs. Empty where it has none. */
export function extractArticle(page: string, url: string): string {
  try {
    // Readability's time grows faster than a page's nesting, and only `vm` can stop code that does not yield.
    return runInNewContext("run()", { run: () => readable(page, url) }, { timeout: MOST_TIME });
  } catch (cause) {
    const slow = (cause as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    const why = slow ? "it takes too long" : messageOf(cause);
    throw new GodwitError("no-article", `The page could not be read: ${why}.`, { cause });
  }
}
