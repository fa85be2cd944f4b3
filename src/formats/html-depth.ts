import { type Handler, Parser } from "htmlparser2";

/** Far deeper than any article, even one that never closes its tags. */
const DEEPEST = 2000;

/**
 * Cuts HTML where its nesting passes the limit, into the part that may be parsed and the rest, which callers show
 * as plain text. htmlparser2 takes time in proportion to the depth for each tag, so unbounded depth is quadratic.
 */
export function splitAtDepthLimit(html: string, deepest = DEEPEST): [shallow: string, rest: string] {
  let tags = 0;
  for (let at = html.indexOf("<"); at >= 0 && tags <= deepest; at = html.indexOf("<", at + 1)) tags++;
  if (tags <= deepest) return [html, ""];
  let depth = 0;
  let cut = html.length;
  const parser = new Parser(
    {
      onopentagname() {
        if (++depth <= deepest || cut < html.length) return;
        cut = parser.startIndex;
        parser.pause();
      },
      onclosetag() {
        depth--;
      },
    },
    { decodeEntities: false },
  );
  parser.write(html);
  return [html.slice(0, cut), html.slice(cut)];
}

/** Hands HTML's tags and text to `handler`, as far as its nesting keeps within the limit. Gives what is left. */
export function walkHtml(html: string, handler: Partial<Handler>): string {
  const [shallow, rest] = splitAtDepthLimit(html);
  new Parser(handler).end(shallow);
  return rest;
}
