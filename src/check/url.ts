import type { Feed } from "../formats/model.js";
import type { HttpClient, HttpResult, RequestOptions } from "../http/types.js";
import { compareFeeds } from "./compare.js";
import { checkDocument } from "./document.js";
import { type Fetched, type FetchOptions, fetchDocument, followRedirects, isOk, target, withClient } from "./fetch.js";
import { createReport, type Fault, type Finding, type FindingCode, quote, type Report, shown } from "./finding.js";
import { hostOf } from "./ids.js";
import { checkServer, type Say } from "./server.js";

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
  await withClient((client) => checkServed(client, url, options, report));
  return findings();
}

async function checkServed(client: HttpClient, typed: string, options: CheckUrlOptions, report: Report): Promise<void> {
  const { start, hops, request, result, document } = await fetchDocument(client, typed, options);
  const { url } = result;
  const at = (address: string) => (code: FindingCode, text: string) => report(code, { url: shown(address) }, text);
  const say = at(url);
  checkRedirects(hops, at(start));
  if (!isOk(result) || !document) return say(...failureOf(result));
  checkDocument(document, { report, now: options.now ?? new Date(), url });
  if (document.kind !== "feed") return;
  const ask = async (more?: Partial<RequestOptions>) => {
    const answer = await client.request(url, { ...request, ...more });
    return answer.kind === "response" ? answer : undefined;
  };
  await checkServer(result, ask, say);

  const { id, newUrl } = document.feed;
  if (hops[0]?.permanent && id && idFollowsAddress(id, url, start)) {
    const fault = `The id ${quote(shown(id))} is the new address, so it has probably changed across the redirect`;
    say("id-from-address", `${fault}. If it was different before the move, put the old id back.`);
  }
  const announced = target(newUrl, url);
  if (!announced || announced === url) return;
  const onward = await followRedirects(client, announced, request);
  if (onward.result.url !== url || !onward.document) checkMove(document.feed, onward, at(onward.result.url));
}

/** An HTTP redirect hides the old document, so the id's shape is all there is to go by. */
const idFollowsAddress = (id: string, url: string, former: string): boolean =>
  id === url || (hostOf(id) === hostOf(url) && hostOf(id) !== hostOf(former));

function checkRedirects(hops: Fetched["hops"], say: Say): void {
  const chain = hops.map(({ to }) => shown(to)).join(" → ");
  if (hops.length > 1) {
    const mend = "Redirect straight to the last.";
    say("redirect-chain", `A chain of ${hops.length} redirects costs a request each: ${chain}. ${mend}`);
  } else if (hops[0]?.permanent) {
    say("moved", `The feed has moved to ${chain}. Keep the redirect, and link to the new address.`);
  }
}

/** Compares a feed with the one at the new address that it names. */
function checkMove(old: Feed, { result, document }: Fetched, say: Say): void {
  if (!document) say(...failureOf(result));
  else if (document.kind === "unreadable") {
    say("not-a-feed", "The feed names this as its new address, but there is no feed here. Correct the address.");
  } else if (document.kind === "feed") {
    for (const { level, code, message } of compareFeeds(old, document.feed)) {
      if (level === "error" || code === "id-dropped") say("id-changed", message);
    }
  }
}

function failureOf(result: HttpResult): Fault {
  if (result.kind === "failure") return ["fetch-failed", `${result.message}. Check the address and its server.`];
  if (result.status === 410) {
    return ["gone", "The feed is gone (HTTP 410), and readers stop polling it. If it has moved, answer 301 instead."];
  }
  const mend =
    result.status === 401
      ? "Give a user name and password that it accepts: https://name:password@host/…"
      : "Serve the feed with 200; answer 301 if it has moved, or 410 if it has ended.";
  return ["http-status", `The server answers HTTP ${result.status}. ${mend}`];
}
