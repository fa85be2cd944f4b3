import type { CookieJar } from "tough-cookie";
import { messageOf } from "../errors.js";
import { decompress } from "./decompress.js";
import { isDigestOf } from "./digest.js";
import { RequestError } from "./errors.js";
import { createGuard } from "./guard.js";
import { escapeBytes } from "./headers.js";
import { LIMITS } from "./limits.js";
import { ACCEPT, addCookies, headersFor, keepCookies } from "./request-headers.js";
import { isBodyOptional, isRedirect, type RawResponse } from "./response.js";
import { createTransport, type Transport } from "./send.js";
import { untilAborted } from "./timer.js";
import type { Exchange, HttpClient, HttpOptions, HttpResult, RequestOptions } from "./types.js";
import { parseHttpUrl, showAddress, takeCredentials } from "./url.js";

const badRedirect = (from: URL, why: string) => new RequestError("bad-redirect", `${from.host} ${why}`);

function redirectTarget(from: URL, { status, headers: { location } }: RawResponse): URL {
  if (!location) throw badRedirect(from, `sent a redirect (HTTP ${status}) that names no address`);
  const to = parseHttpUrl(escapeBytes(location), from);
  if (!to) throw badRedirect(from, `redirects to ${showAddress(location)}, which is not an http or https address`);
  takeCredentials(to);
  return to;
}

/** Decompresses a body and checks its checksum. */
async function decode(response: RawResponse, maxBytes: number, admit: () => Promise<void>) {
  const { status, headers, digest, wireSize, body: sent } = response;
  const encoding = headers["content-encoding"];
  const partial = isBodyOptional(status);
  const limit = partial ? LIMITS.errorBody : maxBytes;
  const body = encoding && sent.length > 0 ? await decompress(sent, encoding, limit, partial, admit) : sent;
  if (body.length > LIMITS.largeBody) await admit();
  if (!digest) return { status, headers, body, wireSize };
  // A proxy may have compressed the body and left the header as it was.
  const verified = isDigestOf(digest, sent) || (body !== sent && isDigestOf(digest, body));
  return { status, headers, body, wireSize, digest: { header: digest.header, value: digest.value, verified } };
}

/** Requests `exchange.url` and follows its redirects, noting in `exchange` where they lead. */
async function follow(
  transport: Transport,
  exchange: Exchange,
  given: RequestOptions,
  controller: AbortController,
): Promise<HttpResult> {
  const first = parseHttpUrl(exchange.url);
  if (!first) {
    const shown = showAddress(exchange.url);
    exchange.url = shown.slice(1, -1);
    throw new RequestError("invalid-url", `${shown} is not an http or https address`);
  }
  const credentials = takeCredentials(first);
  const options = { ...given, credentials: given.credentials ?? credentials };
  const { body, maxBytes = LIMITS.body, maxHops = LIMITS.hops } = options;
  const wait = <T>(work: Promise<T>) => untilAborted(work, controller.signal);
  const issuer = options.validators && parseHttpUrl(options.validators.url)?.href;
  const visited = new Set<string>();
  let jar: CookieJar | undefined;

  for (let url = first; ; ) {
    exchange.url = url.href;
    const validators = url.href === issuer ? options.validators : undefined;
    const headers = headersFor(url.href, first, options, validators);
    if (jar) addCookies(headers, url.href, jar);
    // To come back with a new cookie is no loop.
    const visit = `${url.href} ${headers.cookie}`;
    if (visited.has(visit)) throw badRedirect(url, "redirects in a loop");
    visited.add(visit);
    const refusal = options.refuse && (await wait(options.refuse(url.href)));
    if (refusal) throw new RequestError("host-paused", refusal);

    const hop = { url, headers, body, maxBytes, knownDigest: validators?.digest };
    let response = await transport.send(hop, exchange, controller);
    if (response.status === 406 && headers.accept === ACCEPT && body === undefined) {
      headers.accept = `${ACCEPT}, text/html;q=0.1`;
      response = await transport.send(hop, exchange, controller);
    }
    const { status, digest, wireSize } = response;
    if (digest && digest.value === validators?.digest) {
      return { kind: "same-digest", ...exchange, status, headers: response.headers, wireSize };
    }
    if (!isRedirect(status) || (body !== undefined && status < 307)) {
      const admit = async () => {
        controller.signal.throwIfAborted();
        if (options.admit) await transport.budget.hold(wireSize, wait(options.admit()));
      };
      return { kind: "response", ...exchange, ...(await wait(decode(response, maxBytes, admit))) };
    }

    const to = redirectTarget(url, response);
    if (visited.size > maxHops) throw badRedirect(url, "redirects too many times");
    if (response.cookies.length > 0) jar = await keepCookies(response.cookies, url.href, jar);
    exchange.redirects.push({ from: url.href, to: to.href, status });
    // A detour that comes back is not a move, whatever its statuses were.
    const detour = exchange.redirects.findIndex(({ from }) => from === to.href);
    if (detour >= 0) exchange.redirects.length = detour;
    url = to;
  }
}

/** The client through which every outgoing request goes. */
export function createHttpClient(options: HttpOptions = {}): HttpClient {
  const guard = createGuard(options);
  const transport = createTransport(guard, options);
  /** Each request's own controller, with its caller's signal. */
  const running = new Map<AbortController, AbortSignal | undefined>();
  const stopped = new RequestError("aborted", "The request was stopped");
  let closed = false;

  // One function, so a signal has one listener however many requests share it. `AbortSignal.any` leaks in Node 20.
  function onAbort(this: AbortSignal): void {
    const reason =
      this.reason?.name === "TimeoutError" ? new RequestError("timeout", "The request took too long") : stopped;
    for (const [controller, signal] of running) if (signal === this) controller.abort(reason);
  }

  return {
    async request(url, request) {
      const { signal, allowPrivate } = request;
      const exchange = { url, redirects: [], allowPrivate, requests: 0, bytes: 0, handshakes: 0, resumedHandshakes: 0 };
      const controller = new AbortController();
      if (closed || signal?.aborted) controller.abort(stopped);
      running.set(controller, signal);
      signal?.addEventListener("abort", onAbort);
      try {
        return await follow(transport, exchange, request, controller);
      } catch (error) {
        const code = error instanceof RequestError ? error.code : "bad-response";
        return { kind: "failure", ...exchange, code, message: messageOf(error) };
      } finally {
        running.delete(controller);
        if (signal && ![...running.values()].includes(signal)) signal.removeEventListener("abort", onAbort);
      }
    },

    async locate(text) {
      const url = parseHttpUrl(text);
      const addresses = url && (await guard.resolve(url).catch(() => undefined));
      if (!addresses) return "unknown";
      return addresses.some(guard.isPrivate) ? "private" : "public";
    },

    async close() {
      closed = true;
      for (const controller of running.keys()) controller.abort(stopped);
      transport.close();
    },
  };
}
