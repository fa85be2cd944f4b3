// Asks a site's robots.txt whether one of its pages may be read again and again (RFC 9309).

import { DAY } from "../../duration.js";
import type { Context } from "../context.js";
import { type Access, request } from "../outgoing.js";
import { recentValues } from "../recent.js";

type Options = Access & { signal?: AbortSignal };
type Parse = (url: string, text: string) => { isDisallowed(url: string, agent: string): boolean | undefined };

const AGENT = "Godwit";
/** The least that RFC 9309 has a crawler read. */
const MOST_BYTES = 512 * 1024;

const remembered = recentValues<string>({ most: 500, time: DAY });

/** Why the page must not be asked for, if it must not. */
export async function forbiddenByRobots(context: Context, url: string, options: Options): Promise<string | undefined> {
  const address = new URL("/robots.txt", url).href;
  let rules = remembered.get(context, address);
  if (rules === undefined) {
    const answer = await request(context, address, { ...options, headers: { accept: "text/plain, */*;q=0.1" } });
    // The request for the page will meet the same trouble, and name it.
    if (answer.kind !== "response") return undefined;
    if (answer.status >= 500)
      return `The site's robots.txt answers ${answer.status}, so its pages are left alone for now.`;
    rules = answer.status === 200 ? new TextDecoder().decode(answer.body.subarray(0, MOST_BYTES)) : "";
    if (answer.status !== 429) remembered.set(context, address, rules);
  }
  // Its types describe an ES module, and it is a CommonJS one.
  const parse = (await import("robots-parser")).default as unknown as Parse;
  if (!parse(address, rules).isDisallowed(url, AGENT)) return undefined;
  return "The site's robots.txt asks robots not to read this page.";
}
