import { randomBytes, X509Certificate } from "node:crypto";
import net from "node:net";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { certificateFor, testCa } from "../support/tls.js";
import { connect, listen, serve } from "./setup.js";

const HOUR = 3_600_000;
const certificate = certificateFor("a.test");
const FULL = { status: 200, handshakes: 1, resumedHandshakes: 0 };
const RESUMED = { status: 200, handshakes: 1, resumedHandshakes: 1 };
const hangUp = (_, response) => response.setHeader("connection", "close").end("hello");

/** A server that takes a new connection for each request, and a `get` that makes a new client on one store. */
async function setUp(serverOptions = certificate) {
  const server = await serve(hangUp, serverOptions);
  const kept = new Map();
  const tlsSessions = {
    get: async (host) => kept.get(host),
    set: (host, session) => (session ? kept.set(host, session) : kept.delete(host)),
  };
  const clock = { now: Date.now() };
  const get = (name = "a.test", options = {}) =>
    connect({ tlsSessions, now: () => clock.now, ...options }).get(`https://${name}:${server.port}`);
  return { server, kept, clock, get, key: `a.test:${server.port}` };
}

describe("a TLS session", () => {
  test.each(["TLSv1.2", "TLSv1.3"])("of %s is resumed, by a second client too", async (maxVersion) => {
    const { get, kept, key } = await setUp({ ...certificate, maxVersion });
    const results = [await get(), await get(), await get()];
    expect(results).toMatchObject([FULL, RESUMED, RESUMED]);
    expect([...kept.keys()]).toEqual([key]);
  });

  // Later releases of Node wrap a session in a record of their own, which is kept as it is.
  test.runIf(process.version.startsWith("v20.19."))("of TLSv1.3 is kept without the server's certificate", async () => {
    const { get, kept, key } = await setUp();
    await get();
    expect(kept.get(key).data.includes(new X509Certificate(certificate.cert).raw)).toBe(false);
  });

  test("is kept in memory by a client without a store", async () => {
    const url = `https://a.test:${(await serve(hangUp, certificate)).port}`;
    const { get } = connect();
    expect([await get(url), await get(url), await connect().get(url)]).toMatchObject([FULL, RESUMED, FULL]);
  });

  test.each([
    ["another name", () => certificateFor("b.test")],
    ["expired", () => certificateFor("a.test", { until: new Date("2001-01-01") })],
    ["self.signed", () => certificateFor("a.test", { trusted: false })],
  ])("is not kept from a certificate that fails as %j", async (why, make) => {
    const { get, kept, server } = await setUp(make());
    const failure = { code: "tls", message: expect.stringMatching(why) };
    expect([await get(), await get()]).toMatchObject([failure, failure]);
    expect([kept.size, server.requests.length]).toEqual([0, 0]);
  });

  test("is not kept when Node is told to ignore a failed check", async () => {
    const { get, kept } = await setUp(certificateFor("b.test"));
    vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => {
      vi.unstubAllEnvs();
      warn.mockRestore();
    });
    expect([await get(), kept.size]).toMatchObject([FULL, 0]);
  });

  test("is not used for another name, even if the store gives it", async () => {
    const { get, kept, key, server } = await setUp();
    await get();
    kept.set(`b.test:${server.port}`, kept.get(key));
    expect(await get("b.test")).toMatchObject({ code: "tls", message: expect.stringContaining("another name") });
  });

  test("is not used by a client that trusts other authorities", async () => {
    const { get } = await setUp();
    await get();
    expect(await get("a.test", { ca: undefined })).toMatchObject({ code: "tls" });
    expect(await get("a.test", { ca: testCa() })).toMatchObject(RESUMED);
  });

  test("lasts for a day from the check, however often it is resumed", async () => {
    const { get, clock } = await setUp();
    const results = [];
    for (const hours of [0, 12, 11, 1, 23, -24]) {
      clock.now += hours * HOUR;
      results.push(await get());
    }
    expect(results).toMatchObject([FULL, RESUMED, RESUMED, FULL, RESUMED, FULL]);
  });

  test("does not outlast its certificate", async () => {
    const { get, clock } = await setUp(certificateFor("a.test", { until: new Date(Date.now() + HOUR) }));
    await get();
    clock.now += 2 * HOUR;
    expect(await get()).toMatchObject(FULL);
  });

  test("that the server has forgotten, or that is damaged, costs only a full handshake", async () => {
    const { get, kept, key, server } = await setUp();
    await get();
    server.server.setTicketKeys(randomBytes(48));
    expect([await get(), await get()]).toMatchObject([FULL, RESUMED]);
    kept.get(key).data.fill(7, 30);
    expect(await get()).toMatchObject({ status: 200, resumedHandshakes: 0 });
    expect(await get()).toMatchObject(RESUMED);
  });

  test("at which a server breaks off is dropped, and the request goes on without it", async () => {
    const { server } = await setUp();
    const front = await listen(
      net.createServer((socket) => {
        if (front.counts.opened === 1) socket.resume().end();
        else socket.pipe(net.connect(server.port, "127.0.0.1").on("error", () => {})).pipe(socket);
      }),
    );
    const { get } = connect();
    await get(`https://a.test:${front.port}`);
    expect(await get(`https://a.test:${front.port}`)).toMatchObject({ ...FULL, handshakes: 2 });
  });
});

test("the bytes of a secure request are those on the wire, and a kept connection needs no handshake", async () => {
  const server = await serve((_, response) => response.end("hello"), certificate);
  const { get } = connect();
  const results = [await get(`https://a.test:${server.port}`), await get(`https://a.test:${server.port}`)];
  const [tcp] = server.sockets;
  expect(results).toMatchObject([FULL, { handshakes: 0 }]);
  expect(results[0].bytes).toBeGreaterThan(1500);
  expect(results[0].bytes + results[1].bytes).toBe(tcp.bytesRead + tcp.bytesWritten);
});
