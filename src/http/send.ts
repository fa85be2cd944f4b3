import http from "node:http";
import PQueue from "p-queue";
import { messageOf } from "../errors.js";
import { type AgentRequest, KeepAliveAgent } from "./agent.js";
import { DownloadBudget } from "./budget.js";
import { type Connection, createConnector } from "./connect.js";
import { codeOf, RequestError } from "./errors.js";
import type { Guard } from "./guard.js";
import { LIMITS } from "./limits.js";
import { readProxies } from "./proxy.js";
import { type RawResponse, readResponse } from "./response.js";
import { startTimer, type Timer, untilAborted } from "./timer.js";
import type { Exchange, HttpOptions } from "./types.js";

/** One request of a chain of redirects. */
interface Hop {
  url: URL;
  headers: Record<string, string>;
  body: string | undefined;
  maxBytes: number;
  knownDigest: string | undefined;
}

function startRequest(options: AgentRequest, body: string | undefined): http.ClientRequest {
  try {
    // As bytes, or else Node would write the headers in the text's encoding too.
    return http.request(options).end(body && Buffer.from(body));
  } catch (error) {
    throw new RequestError("invalid-url", `The request is not valid: ${messageOf(error)}`);
  }
}

export type Transport = ReturnType<typeof createTransport>;

/** Sends single requests, a few at a time to each host, and adds what they cost to their exchange. */
export function createTransport(guard: Guard, options: HttpOptions) {
  const { timeout, env = process.env } = options;
  const agent = new KeepAliveAgent();
  const budget = new DownloadBudget();
  const connect = createConnector(guard, options);
  const proxyFor = readProxies(env);
  const hostQueues = new Map<string, PQueue>();

  async function sendNow(
    hop: Hop,
    exchange: Exchange,
    timer: Timer,
    controller: AbortController,
  ): Promise<RawResponse> {
    const { url, body, maxBytes, knownDigest } = hop;
    const { host } = url;
    const { signal } = controller;
    const { allowPrivate } = exchange;
    const proxy = proxyFor(url);
    const due = Math.min(timeout ?? Infinity, timer.elapsed() + LIMITS.patience);
    const expire = () => controller.abort(new RequestError("timeout", `Could not connect to ${host} in time`));
    timer.set({ due: () => due, expire });
    const isPrivateByProxy = proxy && (await untilAborted(guard.checkForProxy(url, allowPrivate, timer), signal));

    // A proxy is asked for a plain URL in full; a secure one goes through a tunnel, which must not see its password.
    const forwarded = proxy && url.protocol === "http:";
    // The guard's verdict on a connection holds only for the rights with which it was opened.
    const poolKey = `${url.origin} ${allowPrivate}`;
    const request = startRequest(
      {
        agent,
        poolKey,
        connect: () => connect({ url, allowPrivate, proxy }, exchange, timer, signal),
        method: body === undefined ? "GET" : "POST",
        path: forwarded ? url.href : url.href.slice(url.origin.length),
        headers: { host, ...hop.headers, ...(forwarded && proxy.headers) },
        insecureHTTPParser: true,
        maxHeaderSize: LIMITS.headers,
      },
      body,
    );
    let connection: Connection | undefined;
    let answered = false;
    request.on("response", () => (answered = true));
    request.on("socket", (socket) => {
      connection = socket as Connection;
      exchange.allowPrivate &&= isPrivateByProxy ?? connection.isPrivate;
      exchange.requests++;
    });
    try {
      return await readResponse(request, { host, maxBytes, knownDigest, timeout, timer, budget, signal });
    } catch (error) {
      // The server may close a kept connection just as it is used again, or still be sending on it.
      if (!request.reusedSocket || answered || !["cut-short", "bad-response"].includes(codeOf(error))) throw error;
    } finally {
      exchange.bytes += connection?.newBytes() ?? 0;
    }
    agent.closeIdle(poolKey);
    return sendNow(hop, exchange, timer, controller);
  }

  function send(hop: Hop, exchange: Exchange, controller: AbortController): Promise<RawResponse> {
    const { host } = hop.url;
    const concurrency = LIMITS.connectionsPerHost;
    const queue = hostQueues.get(host) ?? new PQueue({ concurrency }).on("idle", () => hostQueues.delete(host));
    hostQueues.set(host, queue);
    const sendInTime = () => {
      const timer = startTimer();
      return sendNow(hop, exchange, timer, controller).finally(() => timer.set());
    };
    return queue.add(sendInTime, { signal: controller.signal });
  }

  return { send, budget, close: () => agent.destroy() };
}
