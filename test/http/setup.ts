import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import tls from "node:tls";
import { onTestFinished, vi } from "vitest";
import { createHttpClient } from "../../src/http/client.js";
import type { HttpOptions, RequestOptions } from "../../src/http/types.js";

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

export async function serve(handler: http.RequestListener, certificate?: { key: string; cert: string }) {
  const requests: http.IncomingMessage[] = [];
  const server = certificate ? https.createServer(certificate, handler) : http.createServer(handler);
  server.prependListener("request", (request) => requests.push(request));
  return { ...(await listen(server)), requests };
}

/** A server that answers each request with exactly these bytes, and then hangs up. */
export const serveRaw = (answer: string) =>
  listen(net.createServer((socket) => socket.once("data", () => socket.end(Buffer.from(answer, "latin1")))));

/** A client for which every name is 127.0.0.1. */
export function connect(options: HttpOptions = {}) {
  const client = createHttpClient({ env: {}, resolve: async () => ["127.0.0.1"], ...options });
  onTestFinished(() => client.close());
  const get = (url: string, request: Partial<RequestOptions> = {}) =>
    client.request(url, { allowPrivate: true, ...request });
  return { client, get };
}

export const text = (result) => (result.kind === "response" ? Buffer.from(result.body).toString() : result);

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

/** A self-signed certificate, made here since Node has no call for it. */
export function certificateFor(name: string) {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ecdsaWithSha256 = der(0x30, der(6, Buffer.from("2a8648ce3d040302", "hex")));
  const commonName = der(0x30, der(0x31, der(0x30, der(6, Buffer.from("550403", "hex")), der(12, Buffer.from(name)))));
  const validity = der(0x30, der(23, Buffer.from("200101000000Z")), der(24, Buffer.from("99991231235959Z")));
  const key = publicKey.export({ type: "spki", format: "der" });
  const body = der(0x30, der(2, Buffer.from([1])), ecdsaWithSha256, commonName, validity, commonName, key);
  const cert = der(0x30, body, ecdsaWithSha256, der(3, Buffer.from([0]), sign("sha256", body, privateKey)));
  return {
    key: String(privateKey.export({ type: "pkcs8", format: "pem" })),
    cert: `-----BEGIN CERTIFICATE-----\n${cert.toString("base64").replace(/.{64}(?=.)/g, "$&\n")}\n-----END CERTIFICATE-----\n`,
  };
}

/** Makes this test's connections trust a certificate. */
export function trust<T extends { cert: string }>(certificate: T): T {
  const original = tls.connect;
  const spy = vi.spyOn(tls, "connect").mockImplementation((options) => original({ ...options, ca: certificate.cert }));
  onTestFinished(() => spy.mockRestore());
  return certificate;
}
