import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { onTestFinished } from "vitest";
import { createHttpClient } from "../../src/http/client.js";
import type { HttpOptions, RequestOptions } from "../../src/http/types.js";
import { testCa } from "../support/tls.js";

/** Starts a server on loopback for the length of one test. */
export async function listen(server: net.Server, host = "127.0.0.1") {
  const sockets = new Set<net.Socket>();
  const counts = { opened: 0, mostAtOnce: 0 };
  server.on("connection", (socket) => {
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
    counts.opened++;
    counts.mostAtOnce = Math.max(counts.mostAtOnce, sockets.size);
  });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address() as net.AddressInfo;
  return { server, port, url: `http://${host}:${port}`, sockets, counts };
}

export async function serve(handler: http.RequestListener, certificate?: https.ServerOptions) {
  const requests: http.IncomingMessage[] = [];
  const server = certificate ? https.createServer(certificate, handler) : http.createServer(handler);
  server.prependListener("request", (request) => requests.push(request));
  return { ...(await listen(server)), requests };
}

/** A server that answers each request with exactly these bytes, and then hangs up. */
export const serveRaw = (answer: string) =>
  listen(net.createServer((socket) => socket.once("data", () => socket.end(Buffer.from(answer, "latin1")))));

/** A client for which every name is 127.0.0.1, and which trusts the tests' certificates. */
export function connect(options: HttpOptions = {}) {
  const client = createHttpClient({ env: {}, ca: testCa(), resolve: async () => ["127.0.0.1"], ...options });
  onTestFinished(() => client.close());
  const get = (url: string, request: Partial<RequestOptions> = {}) =>
    client.request(url, { allowPrivate: true, ...request });
  return { client, get };
}

export const text = (result) => (result.kind === "response" ? Buffer.from(result.body).toString() : result);
