// `godwit check NEW --against OLD`: compares two feeds from files or URLs, and looks at the way from one to the other.
import type { Feed } from "../formats/model.js";
import type { HttpClient } from "../http/types.js";
import { parseAddress } from "../http/url.js";
import { compareFeeds } from "./compare.js";
import { type Document, readDocument } from "./document.js";
import { type Fetched, type FetchOptions, fetchDocument, target, withClient } from "./fetch.js";
import { createReport, type Finding, type Report, shown } from "./finding.js";

/** A URL, or a document with the address where it is or will be served. */
export type Side = string | { bytes: Uint8Array; url?: string };

interface Loaded {
  document?: Document;
  fetched?: Fetched;
  /** Its address, and those that this leads to. */
  addresses: string[];
}

async function load(client: HttpClient, side: Side, options: FetchOptions): Promise<Loaded> {
  if (typeof side !== "string") {
    const url = side.url && parseAddress(side.url).url;
    return { document: readDocument(side.bytes, { url }), addresses: url ? [url] : [] };
  }
  const fetched = await fetchDocument(client, side, options);
  return { document: fetched.document, fetched, addresses: [fetched.start, ...fetched.hops.map(({ to }) => to)] };
}

/** The findings of `compareFeeds`, and whether the old address leads to the new one for good. */
export async function rehearse(oldSide: Side, newSide: Side, options: FetchOptions): Promise<Finding[]> {
  const [before, after] = await withClient(async (client) => [
    await load(client, oldSide, options),
    await load(client, newSide, options),
  ]);
  const { report, findings } = createReport();
  const newFeed = feedOf(after, "new", report);
  const isHidden = before.fetched && checkWay(before.fetched, after, report);
  const oldFeed = isHidden ? undefined : feedOf(before, "old", report);
  return [...(oldFeed && newFeed ? compareFeeds(oldFeed, newFeed) : []), ...findings()];
}

function feedOf({ document, fetched }: Loaded, which: "old" | "new", report: Report): Feed | undefined {
  if (document?.kind === "feed") return document.feed;
  const result = fetched?.result;
  const place = result ? { url: shown(result.url) } : {};
  const mend =
    which === "old" && result
      ? "Its subscribers are cut off: serve the feed there, or answer 301."
      : "Check that this is the feed's own file or address.";
  const fault = `The ${which} feed cannot be read.`;
  if (result?.kind === "failure") report("fetch-failed", place, `${fault} ${result.message}. ${mend}`);
  else if (!document) report("http-status", place, `${fault} The server answers HTTP ${result?.status}. ${mend}`);
  else {
    const why = document.kind === "redirect" ? "It is only a <redirect>." : document.error.message;
    report("not-a-feed", place, `${fault} ${why} ${mend}`);
  }
  return undefined;
}

/** Reports on the way from the old address to the new. Returns whether a redirect to the new feed hides the old one. */
function checkWay({ start, hops, result, document }: Fetched, after: Loaded, report: Report): boolean {
  const [destination] = after.addresses;
  // A new file for the same address has nowhere to go.
  if (!destination || (destination === start && !after.fetched)) return false;
  const place = { url: shown(start) };
  const goal = shown(destination);
  const arrival = hops.findIndex(({ to }) => after.addresses.includes(to));
  const compareCopy = "To compare the entries, give --against a saved copy of the old feed.";
  if (destination === start) {
    report("not-compared", place, `Both feeds are the one at this address. ${compareCopy}`);
    return true;
  }
  if (after.addresses.includes(start)) {
    report("not-redirected", place, `The new address ${goal} leads back to this old one. Turn the redirect round.`);
    return true;
  }
  if (arrival >= 0) {
    const isPermanent = hops.slice(0, arrival + 1).every(({ permanent }) => permanent);
    if (!isPermanent) {
      const harm = "so readers keep the old address, and lose the feed when that ends";
      report("temporary-redirect", place, `The redirect to ${goal} is temporary, ${harm}. Make it permanent: 301.`);
    }
    const way = isPermanent ? "leads to the new one permanently, as it should" : "redirects";
    report("not-compared", place, `The old address ${way}, so the old entries cannot be seen. ${compareCopy}`);
    return true;
  }
  if (document?.kind !== "feed") return false;
  const named = target(document.feed.newUrl, result.url);
  const fault =
    named && after.addresses.includes(named)
      ? `The old feed names ${goal} as its new address. Godwit and podcast apps follow that, but most readers need a redirect`
      : `The old address does not lead to ${goal}${hops.length > 0 ? ` but to ${shown(result.url)}` : ""}, so subscribers stay behind`;
  report("not-redirected", place, `${fault}. When you move, answer with a permanent redirect (301).`);
  return false;
}
