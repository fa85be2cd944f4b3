import { messageOf } from "../errors.js";
import { version } from "../installation.js";
import { decompress } from "./decompress.js";
import { isDigestOf } from "./digest.js";
import { Failure } from "./failure.js";
import { Guard } from "./guard.js";
import { escapeBytes } from "./headers.js";
import { LIMITS } from "./limits.js";
import { basicAuthorization } from "./proxy.js";
import { Sender } from "./sender.js";
import { Task } from "./task.js";
import { type Answer, isBodyOptional, isRedirect } from "./transfer.js";
import type { HttpClient, HttpOptions, HttpResult, RequestOptions, Validators } from "./types.js";
import { mayReceive, parseHttpUrl, showAddress, takeCredentials } from "./url.js";

type Chain = Pick<
  HttpResult,
  "url" | "redirects" | "allowPrivate" | "requests" | "bytes" | "handshakes" | "resumedHandshakes"
>;

const USER_AGENT = `Godwit/${version} (feed reader)`;
const ACCEPT =
  "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8";

function headersFor(url: string, first: URL, options: RequestOptions, validators?: Validators) {
  const headers: Record<string, string> = {
    "user-agent": USER_AGENT,
    accept: ACCEPT,
    "accept-encoding": "gzip, br, deflate",
  };
  for (const [name, value] of Object.entries(options.headers ?? {})) {
    if (name === "accept" || name === "content-type" || mayReceive(first, url)) headers[name] = value;
  }
  const { credentials } = options;
  if (credentials && mayReceive(credentials, url)) headers.authorization = basicAuthorization(credentials);
  if (validators?.etag) headers["if-none-match"] = validators.etag;
  if (validators?.lastModified) headers["if-modified-since"] = validators.lastModified;
  if (options.delta && (validators?.etag || validators?.lastModified)) headers["a-im"] = "feed";
  return headers;
}

/** Where a redirect leads, if it may be followed. */
function nextUrl(from: URL, { status, headers: { location } }: Answer, chain: Chain, maxHops: number): URL {
  const refuse = (why: string) => new Failure("bad-redirect", `${from.host} ${why}`);
  if (!location) throw refuse(`sent a redirect (HTTP ${status}) that names no address`);
  const to = parseHttpUrl(escapeBytes(location), from);
  if (!to) throw refuse(`redirects to ${showAddress(location)}, which is not an http or https address`);
  takeCredentials(to);
  if (to.href === chain.url || chain.redirects.some((hop) => hop.from === to.href)) throw refuse("redirects in a loop");
  if (chain.redirects.length >= maxHops) throw refuse("redirects too many times");
  return to;
}

async function toResponse(
  answer: Answer,
  chain: Chain,
  maxBytes: number,
  admit: () => Promise<void>,
  task: Task,
): Promise<HttpResult> {
  const { status, headers, digest, wireSize, body: sent } = answer;
  const encoding = headers["content-encoding"];
  const partial = isBodyOptional(status);
  const body =
    encoding && sent.length > 0
      ? await task.wait(() => decompress(sent, encoding, partial ? LIMITS.errorBody : maxBytes, partial, admit))
      : sent;
  if (body.length > LIMITS.largeBody) await admit();
  const response = { kind: "response" as const, ...chain, status, headers, body, wireSize };
  if (!digest) return response;
  // A proxy may have compressed the body and left the header as it was.
  const verified = isDigestOf(digest, sent) || (body !== sent && isDigestOf(digest, body));
  return { digest: { header: digest.header, value: digest.value, verified }, ...response };
}

async function follow(sender: Sender, chain: Chain, given: RequestOptions, task: Task): Promise<HttpResult> {
  const first = parseHttpUrl(chain.url);
  if (!first) {
    const shown = showAddress(chain.url);
    chain.url = shown.slice(1, -1);
    throw new Failure("invalid-url", `${shown} is not an http or https address`);
  }
  const credentials = takeCredentials(first);
  const options = credentials && !given.credentials ? { ...given, credentials } : given;
  const { body, maxBytes = LIMITS.body, maxHops = LIMITS.hops } = options;

  for (let url = first; ; ) {
    chain.url = url.href;
    const issuer = options.validators?.url;
    const isIssuer = issuer && (issuer === chain.url || parseHttpUrl(issuer)?.href === chain.url);
    const validators = isIssuer ? options.validators : undefined;
    const headers = headersFor(chain.url, first, options, validators);
    const answer = await sender.send(url, { headers, body, maxBytes, knownDigest: validators?.digest }, chain, task);
    const { status, digest, wireSize } = answer;

    if (digest && digest.value === validators?.digest) {
      return { kind: "same-digest", ...chain, status, headers: answer.headers, wireSize };
    }
    if (!isRedirect(status) || (body !== undefined && status < 307)) {
      const admit = () => task.wait(async () => options.admit && sender.budget.hold(wireSize, options.admit()));
      return toResponse(answer, chain, maxBytes, admit, task);
    }
    url = nextUrl(url, answer, chain, maxHops);
    chain.redirects.push({ from: chain.url, to: url.href, status });
  }
}

/** The client through which every outgoing request goes. */
export function createHttpClient(options: HttpOptions = {}): HttpClient {
  const guard = new Guard(options);
  const sender = new Sender(guard, options);
  const tasks = new Set<Task>();
  const watched = new WeakSet<AbortSignal>();
  const stopped = new Failure("aborted", "The request was stopped");
  let closed = false;

  // One listener for a signal, however many requests share it.
  function watch(signal: AbortSignal): void {
    watched.add(signal);
    signal.addEventListener("abort", () => {
      const timedOut = signal.reason?.name === "TimeoutError";
      const failure = timedOut ? new Failure("timeout", "The request took too long") : stopped;
      for (const task of tasks) if (task.signal === signal) task.stop(failure);
    });
  }

  return {
    async request(url, request) {
      const { signal, allowPrivate } = request;
      const chain: Chain = {
        url,
        redirects: [],
        allowPrivate,
        requests: 0,
        bytes: 0,
        handshakes: 0,
        resumedHandshakes: 0,
      };
      const task = new Task(signal);
      if (closed || signal?.aborted) task.stop(stopped);
      else if (signal && !watched.has(signal)) watch(signal);
      tasks.add(task);
      try {
        return await follow(sender, chain, request, task);
      } catch (error) {
        const code = error instanceof Failure ? error.code : "bad-response";
        return { kind: "failure", ...chain, code, message: messageOf(error) };
      } finally {
        tasks.delete(task);
      }
    },

    async locate(text) {
      const url = parseHttpUrl(text);
      const addresses = url && (await guard.resolve(url).catch(() => undefined));
      if (!addresses) return "unknown";
      return addresses.some((address) => guard.isPrivate(address)) ? "private" : "public";
    },

    async close() {
      closed = true;
      for (const task of tasks) task.stop(stopped);
      sender.close();
    },
  };
}
