import { channel } from "node:diagnostics_channel";
import { getEventListeners } from "node:events";
import net from "node:net";
import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectError } from "../../src/http/errors.js";
import { certificateFor } from "../support/tls.js";
import { connect, listen, serve, serveRaw, text } from "./setup.js";

const MB = Buffer.alloc(2 ** 20, "x");
const pour = (response, megabytes) => Readable.from(Array(megabytes).fill(MB)).pipe(response);
const error = (code) => Object.assign(new Error(code), { code });

describe("a bad server", () => {
  test.each([
    ["", "cut-short"],
    ["HTTP/1.1 200 OK\r\nContent-Le", "cut-short"],
    ["HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf", "cut-short"],
    ["HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 10\r\n\r\nhalf", "cut-short"],
    ["HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n", "cut-short"],
    ["HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n", "cut-short"],
    ["HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n", "too-large"],
    [`HTTP/1.1 200 OK\r\n${"X-More: headers\r\n".repeat(9999)}`, "too-large"],
    ["220 mail.test ESMTP\r\n", "bad-response"],
    ["HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n", "bad-response"],
  ])("fails with a cause (%#)", async (answer, code) => {
    const { url } = await serveRaw(answer);
    expect(await connect().get(url)).toMatchObject({ code, requests: 1, message: expect.stringMatching(/^.+$/) });
  });

  test.each([
    ["HTTP/1.0 200 OK\r\n\r\nhello", 200, "hello"],
    ["HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi", 200, "hi"],
    ["HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi\r\n<!-- more -->", 200, "hi"],
    ["HTTP/1.1 304 Not Modified\r\nContent-Length: 1234\r\nContent-Encoding: gzip\r\n\r\n", 304, ""],
    ["HTTP/1.1 410 Gone\r\nContent-Length: 10\r\n\r\nhalf", 410, "half"],
  ])("is understood where its meaning is plain (%#)", async (answer, status, body) => {
    const result = await connect().get((await serveRaw(answer)).url);
    expect(result).toMatchObject({ status });
    expect(text(result)).toBe(body);
  });

  test("whose body goes on and on is cut off at 64 MB", async () => {
    const { url } = await serve((_, response) => pour(response, 100));
    const result = await connect().get(url);
    expect(result).toMatchObject({ code: "too-large", message: expect.stringContaining("64 MB") });
    expect(result.bytes).toBeLessThan(65 * MB.length);
  });

  test("that sends its body in crumbs is read in order", async () => {
    const crumbs = Array.from({ length: 5000 }, (_, index) => `${index},`);
    const { url } = await serve((_, response) => Readable.from(crumbs).pipe(response));
    expect(text(await connect().get(url))).toBe(crumbs.join(""));
  });

  test.each(["http", "https"])("that says nothing over %s times out", async (scheme) => {
    const server = await listen(net.createServer((socket) => socket.resume()));
    expect(await connect({ timeout: 50 }).get(`${scheme}://a.test:${server.port}`)).toMatchObject({ code: "timeout" });
    await vi.waitFor(() => expect(server.sockets.size).toBe(0));
  });

  test.each([
    [10, { code: "timeout" }],
    [50_000, { status: 200 }],
  ])("that sends %i bytes a second for five minutes gives %j", async (rate, outcome) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    let respond: (response) => void;
    const responding = new Promise((resolve) => (respond = resolve));
    const { url } = await serve((_, response) => respond(response));
    let client: net.Socket;
    const noteClient = ({ socket }) => (client = socket);
    channel("net.client.socket").subscribe(noteClient);
    const result = connect().get(url);
    const response = await responding;
    channel("net.client.socket").unsubscribe(noteClient);
    for (let second = 0; second < 300; second += 5) {
      response.write(MB.subarray(0, rate * 5));
      // The clock must not run ahead of the real sockets.
      do await new Promise(setImmediate);
      while (!client.destroyed && client.bytesRead < response.socket.bytesWritten);
      vi.advanceTimersByTime(5000);
    }
    response.end();
    expect(await result).toMatchObject(outcome);
  });

  test("that is not listening is unreachable", async () => {
    const { url, server } = await listen(net.createServer());
    server.close();
    expect(await connect().get(url)).toMatchObject({ code: "unreachable", message: expect.stringMatching(/refused/) });
  });

  test("with an unknown certificate, one for another name or none fails as tls", async () => {
    const certificate = certificateFor("a.test");
    const { port } = await serve((_, response) => response.end("hello"), certificate);
    const plain = await serve(() => {});
    const { get } = connect();
    const failure = (why) => ({ code: "tls", message: expect.stringMatching(why) });
    const unknown = await serve(() => {}, certificateFor("a.test", { trusted: false }));
    expect(await get(`https://a.test:${unknown.port}`)).toMatchObject(failure(/self.signed/));
    expect(await get(`https://b.test:${port}`)).toMatchObject(failure(/another name/));
    expect(await get(`https://a.test:${plain.port}`)).toMatchObject(failure(/^.+$/));
    expect(text(await get(`https://a.test:${port}`))).toBe("hello");
  });
});

describe("the network", () => {
  test.each([
    ["ENOTFOUND", "unknown-host"],
    ["EAI_AGAIN", "offline"],
  ])("a resolver's %s is %s", async (thrown, code) => {
    const { get, client } = connect({ resolve: () => Promise.reject(error(thrown)) });
    expect(await get("http://a.test")).toMatchObject({ code, requests: 0 });
    expect(await client.locate("http://a.test")).toBe("unknown");
  });

  test("is offline only when no address of a host has a route", () => {
    const code = (...codes) => connectError(new AggregateError(codes.map(error)), "a.test").code;
    expect(code("ENETUNREACH", "ENETUNREACH")).toBe("offline");
    expect(code("ENETUNREACH", "ECONNREFUSED")).toBe("unreachable");
  });
});

describe("connections", () => {
  test("are at most six to a host, and are used again", async () => {
    const server = await serve((request, response) => setTimeout(() => response.end(request.url), 2));
    const { get } = connect();
    const paths = Array.from({ length: 60 }, (_, index) => `/${index}`);
    expect((await Promise.all(paths.map((path) => get(server.url + path)))).map(text)).toEqual(paths);
    expect(server.counts.opened).toBe(6);
  });

  test("stay few over many hosts", async () => {
    const server = await serve((_, response) => response.end());
    const { get } = connect();
    for (let host = 0; host < 300; host++) await get(`http://host${host}.test:${server.port}`);
    await vi.waitFor(() => expect(server.sockets.size).toBe(16));
  });

  test.each(["http", "https"])("over %s are tried once more when a kept one turns out closed", async (scheme) => {
    const server = await serve(
      (request, response) => (server.requests.length === 2 ? request.socket.end() : response.end("hello")),
      scheme === "https" ? certificateFor("a.test") : undefined,
    );
    const { get } = connect();
    await get(`${scheme}://a.test:${server.port}`);
    expect(await get(`${scheme}://a.test:${server.port}`)).toMatchObject({ status: 200, requests: 2 });
  });

  test("go to a host's next address when the first refuses", async () => {
    const { port } = await serve((_, response) => response.end("hello"));
    const { get } = connect({ resolve: async () => ["127.0.0.2", "127.0.0.1"] });
    expect(text(await get(`http://a.test:${port}`))).toBe("hello");
  });

  test("finish large bodies that together pass the memory budget", async () => {
    const { url } = await serve((_, response) => pour(response, 20));
    const { get } = connect();
    const sizes = await Promise.all(Array.from({ length: 6 }, async () => (await get(url)).body?.length));
    expect(sizes).toEqual(Array(6).fill(20 * MB.length));
  });

  test("are given up on an abort, running or waiting, and the host is free again", async () => {
    const server = await serve((request, response) => request.url === "/quick" && response.end("hello"));
    const { get } = connect();
    const controller = new AbortController();
    const results = Promise.all(Array.from({ length: 20 }, () => get(server.url, { signal: controller.signal })));
    await vi.waitFor(() => expect(server.requests.length).toBe(6));
    controller.abort();
    expect((await results).map((result) => result.code)).toEqual(Array(20).fill("aborted"));
    expect(await get(server.url, { signal: controller.signal })).toMatchObject({ code: "aborted" });
    expect(text(await get(`${server.url}/quick`))).toBe("hello");
    expect(server.requests.length).toBe(7);
  });

  test("put one listener on a signal that they share, and leave none", async () => {
    const { signal } = new AbortController();
    const { url } = await serve((_, response) => response.end(`${getEventListeners(signal, "abort").length}`));
    const { get } = connect();
    const results = await Promise.all(Array.from({ length: 20 }, () => get(url, { signal })));
    expect([results.map(text), getEventListeners(signal, "abort")]).toEqual([Array(20).fill("1"), []]);
  });

  test("do not count the wait for a host, or for memory, against a request's time", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const settle = async () => {
      for (let turn = 0; turn < 200; turn++) await new Promise(setImmediate);
    };
    const server = await serve(({ url }, response) => url !== "/silent" && pour(response, Number(url.slice(1))));
    const { get } = connect();
    let letIn: () => void;
    let holding: () => void;
    const held = new Promise<void>((resolve) => (holding = resolve));
    const admit = () =>
      new Promise<void>((resolve) => {
        letIn = resolve;
        holding();
      });
    const large = get(`${server.url}/64`, { admit });
    await held;
    const paused = get(`http://b.test:${server.port}/3`);
    const silent = Array.from({ length: 6 }, () => get(`${server.url}/silent`));
    const queued = get(`${server.url}/0`);
    await settle();
    vi.advanceTimersByTime(3_600_000);
    letIn();
    const outcomes = (await Promise.all([large, paused, queued, ...silent])).map(({ status, code }) => status ?? code);
    expect(outcomes).toEqual([200, 200, 200, ...Array(6).fill("timeout")]);
  });

  test("all end when the client closes", async () => {
    const server = await serve((request, response) => request.url === "/quick" && response.end());
    const { get, client } = connect();
    const slow = get(server.url);
    await get(`${server.url}/quick`);
    await client.close();
    expect([await slow, await get(server.url)]).toMatchObject([{ code: "aborted" }, { code: "aborted" }]);
    await vi.waitFor(() => expect(server.sockets.size).toBe(0));
  });
});

test("a secure request that is stopped at any moment settles and leaves no socket", async () => {
  const server = await serve((_, response) => response.end("hello"), certificateFor("a.test"));
  const outcomes = new Set();
  for (let turns = 0; !outcomes.has("hello") && turns < 200; turns++) {
    const { get, client } = connect();
    const result = get(`https://a.test:${server.port}`);
    for (let turn = 0; turn < turns; turn++) await (turn < 20 ? undefined : new Promise(setImmediate));
    await client.close();
    outcomes.add((await result).code ?? text(await result));
  }
  expect([...outcomes]).toEqual(["aborted", "hello"]);
  await vi.waitFor(() => expect(server.sockets.size).toBe(0));
});
