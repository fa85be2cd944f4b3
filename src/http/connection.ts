import net from "node:net";
import tls from "node:tls";
import Client from "undici/lib/dispatcher/client.js";
import { connectFailure, Failure, tlsFailure } from "./failure.js";
import { type Guard, hostOf } from "./guard.js";
import { LIMITS } from "./limits.js";
import { type ProxyServer, portOf } from "./proxy.js";
import type { Task } from "./task.js";

/** One socket. It never reconnects, so what the guard found out about it stays true. */
export interface Connection {
  url: URL;
  /** The URL's, which works it out each time that it is asked. */
  host: string;
  socket: net.Socket;
  client: Client;
  /** Whether it leads to a private address or, through a proxy, was allowed to. */
  isPrivate: boolean;
}

/** Node's own 250 ms gives up on a distant host's IPv4 address, and then fails on its IPv6 one. */
const ADDRESS_ATTEMPT = 2000;

function clientOn(socket: net.Socket, url: URL): Client {
  return new Client(url.origin, {
    connect: (_, done) =>
      queueMicrotask(() => (socket.destroyed ? done(new Error("closed"), null) : done(null, socket))),
    maxHeaderSize: LIMITS.headers,
    headersTimeout: 0,
    bodyTimeout: LIMITS.patience,
    keepAliveTimeout: LIMITS.idleTime,
    keepAliveMaxTimeout: LIMITS.idleTime,
  });
}

const opened = (open: () => net.Socket, event: string, task: Task, explain: (error: Error) => Failure) =>
  task.step<net.Socket>((resolve, reject) => {
    const socket = open();
    socket.once(event, () => resolve(socket)).on("error", (error) => reject(explain(error)));
    return () => socket.destroy();
  });

function dial(url: URL, addresses: string[], task: Task, name = url.host): Promise<net.Socket> {
  const found = addresses.map((address) => ({ address, family: net.isIP(address) }));
  const open = () =>
    net.connect({
      host: hostOf(url),
      port: portOf(url),
      // The name is not resolved again, so it cannot change between the check and the connection.
      lookup: (_host, _options, done) => process.nextTick(done, null, found),
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT,
      noDelay: true,
    });
  return opened(open, "connect", task, (error) => connectFailure(error, name));
}

async function secure(socket: net.Socket, url: URL, task: Task): Promise<net.Socket> {
  if (url.protocol !== "https:") return socket;
  const host = hostOf(url);
  const servername = net.isIP(host) ? undefined : host.replace(/\.$/, "");
  const open = () => tls.connect({ socket, host, servername, ALPNProtocols: ["http/1.1"] });
  return opened(open, "secureConnect", task, (error) => tlsFailure(error, url.host));
}

function tunnel(socket: net.Socket, proxy: ProxyServer, url: URL, task: Task): Promise<net.Socket> {
  const target = `${url.hostname}:${portOf(url)}`;
  return task.step((resolve, reject) => {
    const refuse = (why: string) => {
      socket.destroy();
      reject(new Failure("unreachable", `The proxy ${proxy.url.host} would not connect to ${url.host} (${why})`));
    };
    clientOn(socket, proxy.url).dispatch(
      { method: "CONNECT", path: target, headers: { host: target, ...proxy.headers } },
      {
        onRequestStart() {},
        onRequestUpgrade(_, status) {
          socket.on("error", () => socket.destroy());
          if (status >= 200 && status < 300) resolve(socket);
          else refuse(`HTTP ${status}`);
        },
        onResponseError: () => refuse("no valid answer"),
      },
    );
    return () => socket.destroy();
  });
}

export interface Route {
  url: URL;
  allowPrivate: boolean;
  proxy: ProxyServer | undefined;
}

/** Opens a connection on which to ask for a URL. */
export async function connect({ url, allowPrivate, proxy }: Route, guard: Guard, task: Task): Promise<Connection> {
  let socket: net.Socket;
  let isPrivate = allowPrivate;
  if (proxy) {
    const addresses = await task.wait(() => guard.resolve(proxy.url));
    socket = await secure(await dial(proxy.url, addresses, task, `the proxy ${proxy.url.host}`), proxy.url, task);
    if (url.protocol === "https:") socket = await tunnel(socket, proxy, url, task);
  } else {
    socket = await dial(url, await task.wait(() => guard.permitted(url, allowPrivate)), task);
    isPrivate &&= guard.isPrivate(socket.remoteAddress ?? "");
  }
  socket = await secure(socket, url, task);
  return { url, host: url.host, socket, client: clientOn(socket, url), isPrivate };
}
