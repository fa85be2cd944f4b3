import net from "node:net";
import { describe, expect, test, vi } from "vitest";
import { connect, listen, serve, serveRaw, text } from "./setup.js";

const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKS = "2\r\nhi\r\n0\r\n\r\n";

/** A server that gives these bytes for each request, and keeps the connection. */
const keepAnswering = (answer) =>
  listen(net.createServer((socket) => socket.on("data", () => socket.write(answer, "latin1"))));

// The lenient parser of Node 20 reads the one, and that of later releases the other.
const OLD_PARSER = Number.parseInt(process.versions.llhttp, 10) < 9;
const SPACED_NAME = `${OK}ETag : a b\r\nContent-Length: 2\r\n\r\nhi`;
const PADDED_CHUNK = `${OK}ETag: a b\r\nTransfer-Encoding: chunked\r\n\r\n2  \r\nhi\r\n0\r\n\r\n`;

describe("sloppy HTTP", () => {
  test.each([
    ["bare line feeds", "HTTP/1.1 200 OK\nETag: a b\nContent-Length: 2\n\nhi", 1],
    ["a folded header", `${OK}ETag: a\r\n b\r\nContent-Length: 2\r\n\r\nhi`, 1],
    ["control bytes", `${OK}Set-Cookie: a=\x01b\r\nETag: a \x00b\r\nContent-Length: 2\r\n\r\nhi`, 1],
    ["an unasked 100", `HTTP/1.1 100 Continue\r\n\r\n${OK}ETag: a b\r\nContent-Length: 2\r\n\r\nhi`, 1],
    ...(OLD_PARSER ? [["a space after a name", SPACED_NAME, 1]] : [["a padded chunk size", PADDED_CHUNK, 1]]),
    // Where a proxy could disagree on the body's end, the connection is not used again.
    ["a space after Content-Length", `${OK}ETag: a b\r\nContent-Length : 2\r\n\r\nhi`, 2],
    ["a space after Transfer-Encoding", `${OK}ETag: a b\r\nTransfer-Encoding : chunked\r\n\r\n${CHUNKS}`, 2],
    [
      "a length and chunks",
      `${OK}ETag: a b\r\nContent-Length: 99999999999\r\nTransfer-Encoding: chunked\r\n\r\n${CHUNKS}`,
      2,
    ],
    ["a second response", `${OK}ETag: a b\r\nContent-Length: 2\r\n\r\nhi${OK}Content-Length: 0\r\n\r\n`, 2],
  ])("with %s is read", async (_, answer, connections) => {
    const server = await keepAnswering(answer);
    const { get } = connect();
    for (const result of [await get(server.url), await get(server.url)]) {
      expect([text(result), result.headers.etag]).toEqual(["hi", "a b"]);
    }
    expect(server.counts.opened).toBe(connections);
  });

  test.each([
    [`${OK}Content-Length: 2\r\nContent-Length: 2\r\n\r\nhi`, "Content-Length twice"],
    [`${OK}Content-Length: 2, 2\r\n\r\nhi`, "Content-Length is not one number"],
    OLD_PARSER ? [PADDED_CHUNK, "chunk size"] : [SPACED_NAME, "a header's name"],
  ])("that cannot be read has its fault named (%#)", async (answer, fault) => {
    const result = await connect().get((await serveRaw(answer)).url);
    expect(result).toMatchObject({ code: "bad-response", message: expect.stringContaining(fault) });
  });

  test("that comes between two requests ends the connection", async () => {
    const server = await keepAnswering(`${OK}Content-Length: 2\r\n\r\nhi`);
    await connect().get(server.url);
    for (const socket of server.sockets) socket.write(OK);
    await vi.waitFor(() => expect(server.sockets.size).toBe(0));
  });
});

describe("a redirect's cookies", () => {
  test.each(["/feed", "/check"])("are sent back by way of %s, which is no move, and then forgotten", async (by) => {
    const server = await serve(({ url, headers }, response) => {
      if (headers.cookie) response.end(headers.cookie);
      else if (url !== by) response.writeHead(301, { location: by }).end();
      else response.writeHead(302, { location: "/feed", "set-cookie": ["seen=1", "also=2"] }).end();
    });
    const { get } = connect();
    const result = await get(`${server.url}/feed`);
    expect([text(result), result.redirects]).toEqual(["seen=1; also=2", []]);
    expect(await get(`${server.url}/feed`)).toMatchObject({ requests: result.requests });
  });

  test("follow the rules of domain and path, and join the feed's own", async () => {
    const cookies = ["host=new", "wide=1; Domain=a.test", "deep=1; Path=/deep", "safe=1; Secure", "b=1; Domain=b.test"];
    const hops = ["a.test", "www.a.test", "b.test"];
    const server = await serve((_, response) => {
      if (server.requests.length === 1) response.setHeader("set-cookie", cookies);
      const next = hops.shift();
      response.writeHead(next ? 302 : 200, { location: `http://${next}:${server.port}/next` }).end();
    });
    const origin = `http://a.test:${server.port}`;
    await connect().get(origin, { siteHeaders: { origin, headers: { cookie: "own=1; host=old" } } });
    const sent = server.requests.map(({ headers }) => headers.cookie);
    expect(sent).toEqual(["own=1; host=old", "own=1; host=new; wide=1", "wide=1", undefined]);
  });

  test.each([
    ["the same one", () => 1, "in a loop", 2],
    ["a new one", (count) => count, "too many times", 11],
  ])("do not go on for ever if %s is set each time", async (_, value, why, requests) => {
    const server = await serve((_, response) =>
      response.writeHead(302, { location: "/", "set-cookie": `a=${value(server.requests.length)}` }).end(),
    );
    expect(await connect().get(server.url)).toMatchObject({ message: expect.stringContaining(why), requests });
  });
});

test("HTML is named in Accept only to a server that answers 406 without it", async () => {
  const server = await serve(({ url, headers }, response) => {
    const html = headers.accept.includes("text/html");
    if (url === "/negotiating") response.end(html ? "page" : "feed");
    else response.writeHead(html && url === "/picky" ? 200 : 406).end("feed");
  });
  const { get } = connect();
  expect(text(await get(`${server.url}/negotiating`))).toBe("feed");
  expect(await get(`${server.url}/picky`)).toMatchObject({ status: 200, requests: 2 });
  expect(await get(`${server.url}/never`)).toMatchObject({ status: 406, requests: 2 });
});
