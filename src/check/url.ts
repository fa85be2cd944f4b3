import type { Feed } from "../formats/model.js";
import type { HttpClient, RequestOptions } from "../http/types.js";
import { compareFeeds } from "./compare.js";
import { checkDocument } from "./document.js";
import {
  type Fetched,
  type FetchOptions,
  fetchDocument,
  followRedirects,
  isOk,
  reportFailure,
  target,
  withClient,
} from "./fetch.js";
import { createReport, type Finding, quote, type Report, shown } from "./finding.js";
import { hostOf } from "./ids.js";
import { checkServer } from "./server.js";

export interface CheckUrlOptions extends FetchOptions {
  now?: Date;
}

/**
 * What is wrong with a feed and with its server. For a web page, that is the first feed that it names.
 * It makes about seven requests, over a second or two. A private address is refused, as a `fetch-failed` finding.
 * @example await checkUrl("http://localhost:4000/feed.xml", { allowPrivate: true })
 */
export async function checkUrl(url: string, options: CheckUrlOptions = {}): Promise<Finding[]> {
  const { report, findings } = createReport();
  await withClient(async (client) =>
    checkFetched(client, await fetchDocument(client, url, options), report, options.now ?? new Date()),
  );
  return findings();
}

async function checkFetched(client: HttpClient, fetched: Fetched, report: Report, now: Date): Promise<void> {
  const { start, hops, request, result, document } = fetched;
  reportRedirects(fetched, report);
  if (!isOk(result) || !document) return reportFailure(result, report);
  const { url } = result;
  const place = { url: shown(url) };
  checkDocument(document, { report, now, url });
  if (document.kind !== "feed") return;
  const ask = async (more?: Partial<RequestOptions>) => {
    const answer = await client.request(url, { ...request, ...more });
    return answer.kind === "response" ? answer : undefined;
  };
  await checkServer(result, ask, (code, message) => report(code, place, message));

  const { id, newUrl } = document.feed;
  if (hops[0]?.permanent && id && idFollowsAddress(id, url, start)) {
    const mend = "If it was different before the move, put the old id back.";
    report(
      "id-from-address",
      place,
      `The id ${quote(shown(id))} is the new address, so it has probably changed across the redirect. ${mend}`,
    );
  }
  const announced = target(newUrl, url);
  if (!announced || announced === url) return;
  const onward = await followRedirects(client, announced, request);
  if (onward.result.url !== url || !onward.document) checkMove(document.feed, onward, report);
}

/** An HTTP redirect hides the old document, so the id's shape is all there is to go by. */
const idFollowsAddress = (id: string, url: string, former: string): boolean =>
  id === url || (hostOf(id) === hostOf(url) && hostOf(id) !== hostOf(former));

function reportRedirects({ start, hops }: Fetched, report: Report): void {
  const place = { url: shown(start) };
  const chain = hops.map(({ to }) => shown(to));
  if (hops.length > 1) {
    const mend = "Redirect straight to the last.";
    report(
      "redirect-chain",
      place,
      `A chain of ${hops.length} redirects costs a request each: ${chain.join(" → ")}. ${mend}`,
    );
  } else if (hops[0]?.permanent) {
    report("moved", place, `The feed has moved to ${chain[0]}. Keep the redirect, and link to the new address.`);
  }
}

/** Compares a feed with the one at the new address that it names. */
function checkMove(old: Feed, { result, document }: Fetched, report: Report): void {
  const place = { url: shown(result.url) };
  if (!document) reportFailure(result, report);
  else if (document.kind === "unreadable") {
    report(
      "not-a-feed",
      place,
      "The feed names this as its new address, but there is no feed here. Correct the address.",
    );
  } else if (document.kind === "feed") {
    for (const { level, code, message } of compareFeeds(old, document.feed)) {
      if (level === "error" || code === "id-dropped") report("id-changed", place, message);
    }
  }
}
