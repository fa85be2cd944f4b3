import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { connectError, RequestError } from "./errors.js";
import type { Guard } from "./guard.js";
import type { ProxyServer } from "./proxy.js";
import { type Timer, untilAborted } from "./timer.js";
import { createTlsClient, type TlsClient } from "./tls.js";
import type { Exchange, HttpOptions } from "./types.js";
import { bareHostname, portOf } from "./url.js";

export interface Route {
  url: URL;
  allowPrivate: boolean;
  proxy: ProxyServer | undefined;
}

export interface Connection extends net.Socket {
  /** Whether it leads to a private address. */
  isPrivate: boolean;
  /** The bytes sent and received since the last call, TLS's own among them. */
  newBytes(): number;
}

/** Node's own 250 ms gives up on a distant host's IPv4 address, and then fails on its IPv6 one. */
const ADDRESS_ATTEMPT = 2000;

function dial(url: URL, addresses: string[]): net.Socket {
  const found = addresses.map((address) => ({ address, family: net.isIP(address) }));
  return net.connect({
    host: bareHostname(url),
    port: portOf(url),
    // The name is not resolved again, so it cannot change between the check and the connection.
    lookup: (_host, _options, done) => process.nextTick(done, null, found),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT,
    noDelay: true,
  });
}

function byteCounter(socket: net.Socket): () => number {
  let total = 0;
  return () => {
    const before = total;
    total = socket.bytesRead + socket.bytesWritten;
    return total - before;
  };
}

async function openTunnel(socket: net.Socket, proxy: ProxyServer, url: URL): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, connection: "keep-alive", ...proxy.headers };
  const request = http.request({ method: "CONNECT", path, headers, createConnection: () => socket });
  const [response] = await once(request.end(), "connect").catch(() => []);
  if (response?.statusCode >= 200 && response.statusCode < 300) return;
  const why = response ? `HTTP ${response.statusCode}` : "no valid answer";
  throw new RequestError("unreachable", `The proxy ${proxy.url.host} would not connect to ${url.host} (${why})`);
}

/** Gives the function that opens connections, only ever to addresses that the guard has passed. */
export function createConnector(guard: Guard, options: HttpOptions) {
  let tlsClient: TlsClient | undefined;

  return async function connect(
    route: Route,
    counts: Exchange,
    timer: Timer,
    signal: AbortSignal,
    mayResume = true,
  ): Promise<Connection> {
    const { url, allowPrivate, proxy } = route;
    const wait = <T>(work: Promise<T>) => untilAborted(work, signal);
    let offeredSession = false;

    async function secure(socket: net.Socket, to: URL): Promise<net.Socket> {
      if (to.protocol !== "https:") return socket;
      tlsClient ??= createTlsClient(options);
      timer.pause();
      const session = mayResume ? await wait(tlsClient.findSession(to)) : undefined;
      timer.resume();
      offeredSession = session !== undefined;
      return wait(tlsClient.secure(socket, to, session, counts));
    }

    const addresses = await wait(proxy ? guard.resolve(proxy.url, timer) : guard.permitted(url, allowPrivate, timer));
    const tcp = dial(proxy?.url ?? url, addresses).on("error", () => {});
    try {
      await wait(once(tcp, "connect"));
      const isPrivate = allowPrivate && guard.isPrivate(tcp.remoteAddress ?? "");
      let socket = await secure(tcp, proxy?.url ?? url);
      if (proxy && url.protocol === "https:") {
        await wait(openTunnel(socket, proxy, url));
        socket = await secure(socket, url);
      }
      return Object.assign(socket, { isPrivate, newBytes: byteCounter(tcp) });
    } catch (error) {
      tcp.destroy();
      const failed = connectError(error, proxy ? `the proxy ${proxy.url.host}` : url.host);
      // Some servers break off at a session that they do not know, instead of starting a new one.
      if (offeredSession && failed.code === "tls") return connect(route, counts, timer, signal, false);
      throw failed;
    }
  };
}
