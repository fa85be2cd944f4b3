// Asks a site's robots.txt whether one of its pages may be read again and again (RFC 9309).
import { DAY } from "../../duration.js";
import type { Store } from "../../store/store.js";
import type { Context } from "../context.js";
import { type Access, request } from "../outgoing.js";

type Options = Access & { signal?: AbortSignal };
type Parse = (url: string, text: string) => { isDisallowed(url: string, agent: string): boolean | undefined };
type Rules = { text: string; at: number };

const AGENT = "Godwit";
/** The least that RFC 9309 has a crawler read. */
const MOST_BYTES = 512 * 1024;
const SITES_KEPT = 500;

const remembered = new WeakMap<Store, Map<string, Rules>>();

/** Why the page must not be asked for, if it must not. */
export async function forbiddenByRobots(context: Context, url: string, options: Options): Promise<string | undefined> {
  const address = new URL("/robots.txt", url).href;
  const sites = remembered.get(context.store) ?? new Map<string, Rules>();
  remembered.set(context.store, sites);
  // Rules that were fetched with one user's rights or login say nothing to another.
  const key = `${context.userId} ${address}`;
  let rules = sites.get(key);
  if (!rules || Math.abs(context.now() - rules.at) >= DAY) {
    const answer = await request(context, address, { ...options, headers: { accept: "text/plain, */*;q=0.1" } });
    // The request for the page will meet the same trouble, and name it.
    if (answer.kind !== "response") return undefined;
    if (answer.status >= 500)
      return `The site's robots.txt answers ${answer.status}, so its pages are left alone for now.`;
    const text = answer.status === 200 ? new TextDecoder().decode(answer.body.subarray(0, MOST_BYTES)) : "";
    rules = { text, at: context.now() };
    if (answer.status !== 429) sites.set(key, rules);
    if (sites.size > SITES_KEPT) sites.delete(sites.keys().next().value ?? "");
  }
  // Its types describe an ES module, and it is a CommonJS one.
  const parse = (await import("robots-parser")).default as unknown as Parse;
  return parse(address, rules.text).isDisallowed(url, AGENT)
    ? "The site's robots.txt asks robots not to read this page."
    : undefined;
}
