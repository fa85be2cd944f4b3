import type { Feed } from "../formats/model.js";
import { LIMITS } from "../http/limits.js";
import type { HttpClient, HttpResult, RequestOptions } from "../http/types.js";
import { type Address, parseAddress, parseHttpUrl, takeCredentials } from "../http/url.js";
import { checkDocument, readDocument } from "./document.js";
import { createReport, type Finding, quote, type Report, shown } from "./finding.js";
import { hostOf } from "./ids.js";
import { checkServer } from "./server.js";

/**
 * What is wrong with a feed and with its server. It makes about seven requests, over a second or two.
 * It reaches private addresses, so do not pass it a URL from someone you do not trust.
 */
export async function checkUrl(url: string, { now = new Date() }: { now?: Date } = {}): Promise<Finding[]> {
  const address = parseAddress(url);
  const { report, findings } = createReport();
  const client = (await import("../http/client.js")).createHttpClient();
  try {
    await checkAddress(client, address, report, now);
  } finally {
    await client.close();
  }
  return findings();
}

async function checkAddress(client: HttpClient, address: Address, report: Report, now: Date): Promise<void> {
  const options: RequestOptions = { allowPrivate: true, credentials: address.credentials };
  const hops: { to: string; permanent: boolean }[] = [];
  async function visit(url: string): Promise<HttpResult> {
    const result = await client.request(url, options);
    // A public feed must not lead on to a private address by a redirect in its body either.
    options.allowPrivate = result.allowPrivate;
    hops.push(...result.redirects.map(({ to, status }) => ({ to, permanent: status === 301 || status === 308 })));
    return result;
  }

  for (let result = await visit(address.url); ; ) {
    const place = { url: shown(result.url) };
    const contentType = result.kind === "response" ? result.headers["content-type"] : undefined;
    if (result.kind !== "response" || result.status !== 200) {
      reportRedirects(address.url, hops, report);
      return reportFailure(result, report);
    }
    const { url } = result;
    const document = readDocument(result.body, { url, contentType });
    const next = document.kind === "redirect" ? target(document.location, url) : undefined;
    if (next && (hops.length >= LIMITS.hops || next === address.url || hops.some(({ to }) => to === next))) {
      return report(
        "fetch-failed",
        place,
        "The redirects go round in a loop, or on too long. Point straight at the feed.",
      );
    }
    if (next) {
      hops.push({ to: next, permanent: true });
      result = await visit(next);
      continue;
    }

    reportRedirects(address.url, hops, report);
    checkDocument(document, url, { report, now });
    if (document.kind !== "feed") return;
    const ask = async (more?: Partial<RequestOptions>) => {
      const answer = await client.request(url, { ...options, ...more });
      return answer.kind === "response" ? answer : undefined;
    };
    await checkServer(result, ask, (code, message) => report(code, place, message));

    const { id, newUrl } = document.feed;
    if (hops[0]?.permanent && id && idFollowsAddress(id, url, address.url)) {
      const mend = "If it was different before the move, put the old id back.";
      report(
        "id-from-address",
        place,
        `The id ${quote(shown(id))} is the new address, so it has probably changed across the redirect. ${mend}`,
      );
    }
    const announced = target(newUrl, url);
    if (announced && announced !== url) checkMove(document.feed, url, await visit(announced), report);
    return;
  }
}

function target(location: string | undefined, base: string): string | undefined {
  const url = location ? parseHttpUrl(location, new URL(base)) : undefined;
  if (url) takeCredentials(url);
  return url?.href;
}

/** An HTTP redirect hides the old document, so the id's shape is all there is to go by. */
const idFollowsAddress = (id: string, url: string, former: string): boolean =>
  id === url || (hostOf(id) === hostOf(url) && hostOf(id) !== hostOf(former));

function reportRedirects(start: string, hops: { to: string; permanent: boolean }[], report: Report): void {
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

function reportFailure(result: HttpResult, report: Report): void {
  const place = { url: shown(result.url) };
  if (result.kind === "failure") {
    report("fetch-failed", place, `${result.message}. Check the address and its server.`);
  } else if (result.status === 410) {
    report(
      "gone",
      place,
      "The feed is gone (HTTP 410), and readers stop polling it. If it has moved, answer 301 instead.",
    );
  } else {
    const mend =
      result.status === 401
        ? "Give a user name and password that it accepts: https://name:password@host/…"
        : "Serve the feed with 200; answer 301 if it has moved, or 410 if it has ended.";
    report("http-status", place, `The server answers HTTP ${result.status}. ${mend}`);
  }
}

/** Compares a feed with the one at the new address that it names. */
function checkMove(old: Feed, url: string, result: HttpResult, report: Report): void {
  if (result.kind !== "response" || result.status !== 200) {
    reportFailure(result, report);
    return;
  }
  if (result.url === url) return;
  const place = { url: shown(result.url) };
  const document = readDocument(result.body, { url: result.url, contentType: result.headers["content-type"] });
  if (document.kind === "unreadable") {
    report(
      "not-a-feed",
      place,
      "The feed names this as its new address, but there is no feed here. Correct the address.",
    );
  }
  if (document.kind !== "feed") return;
  const { id, entries } = document.feed;
  if (old.id && old.id !== id) {
    const change = `from ${quote(old.id)} to ${id ? quote(id) : "none"}`;
    report(
      "id-changed",
      place,
      `The feed's id changes across the redirect, ${change}. Readers see another feed: keep the old id.`,
    );
  }
  const keyOf = ({ title, published, updated }: Feed["entries"][number]) =>
    `${(published ?? updated)?.getTime()} ${title}`;
  const ids = new Set(entries.map((entry) => entry.id));
  const keys = new Set(entries.map(keyOf));
  const renamed = old.entries.find((entry) => entry.id && entry.title && !ids.has(entry.id) && keys.has(keyOf(entry)));
  if (renamed) {
    report(
      "id-changed",
      place,
      `The entry ${quote(renamed.title)} has another id across the redirect, and comes back as new. Keep the old ids.`,
    );
  }
}
