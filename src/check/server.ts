// What a feed's server does with the requests that readers send.
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../duration.js";
import { parseFeed } from "../formats/parse.js";
import { findDigest, isDigestOf } from "../http/digest.js";
import type { HttpResponse, RequestOptions } from "../http/types.js";
import { type FindingCode, quote } from "./finding.js";

/** Asks for the feed again. Nothing comes of a request that fails: that is no evidence. */
type Ask = (options?: Partial<RequestOptions>) => Promise<HttpResponse | undefined>;
export type Say = (code: FindingCode, message: string) => void;

const VALIDATORS = [
  { header: "etag", name: "ETag", condition: "If-None-Match", field: "etag" },
  { header: "last-modified", name: "Last-Modified", condition: "If-Modified-Since", field: "lastModified" },
] as const;
const DIGESTS = {
  "content-md5": "Content-MD5",
  "content-digest": "Content-Digest",
  "repr-digest": "Repr-Digest",
  digest: "Digest",
};

export async function checkServer(first: HttpResponse, ask: Ask, say: Say): Promise<void> {
  const type = first.headers["content-type"] ?? "";
  if (!/^(?:application|text)\/(?:[\w.-]+\+)?(?:xml|json)\b/i.test(type)) {
    const types = "application/atom+xml, application/rss+xml or application/feed+json";
    say("content-type", `The Content-Type is ${quote(type)}, which some readers refuse. Send ${types}.`);
  }
  const compressed = /gzip|br|deflate/i.test(first.headers["content-encoding"] ?? "");
  if (!compressed) {
    const size = first.body.length;
    say("no-compression", `The feed's ${size} bytes are sent without compression. Turn on gzip for its media type.`);
  }
  await checkDigests(first, compressed, ask, say);
  if (VALIDATORS.some(({ header }) => first.headers[header])) await checkValidators(first, ask, say);
  else {
    const mend = "Send one, and answer 304 when it comes back unchanged.";
    say("no-validators", `There is no ETag and no Last-Modified, so no conditional request is possible. ${mend}`);
  }
}

async function checkDigests(first: HttpResponse, compressed: boolean, ask: Ask, say: Say): Promise<void> {
  if (!first.digest) return;
  // The client verifies only the strongest header. Without compression, the body is there to verify them all.
  const plain = compressed ? await ask({ headers: { "accept-encoding": "identity" } }) : first;
  for (const [header, name] of Object.entries(DIGESTS)) {
    const matches = (response: HttpResponse | undefined) => {
      const digest = response && findDigest(response.status, { [header]: response.headers[header] });
      return response && digest ? isDigestOf(digest, response.body) : undefined;
    };
    const failsAsSent = first.digest.header === header && !first.digest.verified;
    const mend = "Compute it from the bytes as sent";
    if (compressed && matches(first)) {
      say("wrong-digest", `${name} is the digest of the body before compression. ${mend}.`);
    } else if (failsAsSent || (!plain?.headers["content-encoding"] && matches(plain) === false)) {
      say("wrong-digest", `The digest in ${name} does not match the body. ${mend}, or leave it out.`);
    }
  }
}

async function checkValidators(first: HttpResponse, ask: Ask, say: Say): Promise<void> {
  // A validator that follows the clock needs a second to show it. One change alone may be a fresh feed settling.
  const later = async () => sleep(SECOND + 50).then(() => ask());
  const drifts = (a: HttpResponse, b: HttpResponse | undefined, header: string) =>
    b?.status === 200 && a.headers[header] !== b.headers[header] && contentOf(a) === contentOf(b);
  const second = await later();
  if (second?.status !== 200) return;
  const third = VALIDATORS.some(({ header }) => drifts(first, second, header)) ? await later() : undefined;
  const latest = third?.status === 200 ? third : second;

  for (const { header, name, condition, field } of VALIDATORS) {
    const value = latest.headers[header];
    if (!value) continue;
    if (drifts(first, second, header) && drifts(second, third, header)) {
      const fault = `${name} changes while the content does not, so every poll is a full download`;
      const mend = "Derive it from the content, and keep the time of the request or build out of the feed.";
      say("unstable-validator", `${fault}. ${mend}`);
      continue;
    }
    const askWith = (validator: string) => ask({ validators: { url: latest.url, [field]: validator } });
    const answer = await askWith(value);
    if (answer?.status === 200 && contentOf(answer) === contentOf(latest)) {
      const isAltered = /-(gzip|br)"$/.test(value);
      const mend = isAltered ? "On Apache, set DeflateAlterETag NoChange." : "Answer 304 when it matches.";
      const fault = `A conditional request with ${condition} got the unchanged feed again, not 304`;
      say("conditional-ignored", `${fault}. ${mend}`);
    } else if (answer?.status === 304 && value !== new Date(0).toUTCString()) {
      const stale = field === "etag" ? '"an-earlier-version"' : new Date(SECOND).toUTCString();
      if ((await askWith(stale))?.status !== 304) continue;
      const fault = `${condition} gets 304 even with an outdated value, so readers never see news`;
      say("false-304", `${fault}. Compare it with ${name}.`);
    }
  }
}

const contents = new WeakMap<HttpResponse, string>();

/** What a reader would get from the body, less the feed's own dates, which many generators set to the present. */
function contentOf(response: HttpResponse): string {
  let content = contents.get(response);
  try {
    content ??= JSON.stringify({
      ...parseFeed(response.body, { contentType: response.headers["content-type"] }),
      updated: undefined,
      published: undefined,
      warnings: undefined,
    });
  } catch {
    content = new TextDecoder().decode(response.body);
  }
  contents.set(response, content);
  return content;
}
