import { createHash, randomBytes } from "node:crypto";
import { text as readText } from "node:stream/consumers";
import zlib from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { certificateFor } from "../support/tls.js";
import { connect, serve, serveRaw, text } from "./setup.js";

const sum = (algorithm, body, encoding: "base64" | "hex" = "base64") =>
  createHash(algorithm).update(body).digest(encoding);

/** Redirects `/301?TARGET` to the target, and answers any other path with that path. */
const redirecting = (request, response) => {
  const [, status, location] = /^\/(3\d\d)\?(.*)/.exec(request.url) ?? [];
  if (status) response.writeHead(Number(status), { location }).end("Moved");
  else response.end(request.url);
};

describe("a request", () => {
  test("names Godwit, offers compression and sends no cookie back", async () => {
    const server = await serve((_, response) => response.setHeader("set-cookie", ["a=1", "b=2"]).end("hello"));
    const { get } = connect();
    await get(server.url);
    expect(await get(server.url)).toMatchObject({ status: 200, wireSize: 5, headers: { "set-cookie": "a=1, b=2" } });
    const { headers } = server.requests[1];
    expect(headers["user-agent"]).toMatch(/^Godwit\/\d[\w.-]+ \(feed reader\)$/);
    expect(headers["accept-encoding"]).toBe("gzip, br, deflate");
    expect(headers.cookie).toBeUndefined();
  });

  test("counts exactly the bytes that crossed the socket", async () => {
    const server = await serve(redirecting);
    const { get } = connect();
    const results = [await get(`${server.url}/302?/a`), await get(`${server.url}/b`)];
    const [socket] = server.sockets;
    expect(results.map((result) => result.requests)).toEqual([2, 1]);
    expect(results[0].bytes + results[1].bytes).toBe(socket.bytesRead + socket.bytesWritten);
  });

  test.each(["ftp://me:secret@feeds.test/", "me:secret@", ""])("to %j fails and shows no password", async (url) => {
    const result = await connect().get(url);
    expect(result).toMatchObject({ code: "invalid-url", requests: 0 });
    expect(JSON.stringify(result)).not.toContain("secret");
  });

  test("with a line break in a header is not sent", async () => {
    const server = await serve(redirecting);
    const validators = { url: server.url, etag: "a\r\nx: y" };
    expect(await connect().get(server.url, { validators })).toMatchObject({ kind: "failure" });
    expect(server.requests).toEqual([]);
  });

  test("with a body is a POST that follows only 307 and 308", async () => {
    const server = await serve(async (request, response) => {
      if (request.url !== "/hub") return redirecting(request, response);
      response.end(`${request.method} ${request.headers["content-type"]} ${await readText(request)}`);
    });
    const { get } = connect();
    const post = { body: "a=é", headers: { "content-type": "text/plain" } };
    expect(text(await get(`${server.url}/308?http://hub.test:${server.port}/hub`, post))).toBe("POST text/plain a=é");
    expect(await get(`${server.url}/302?/hub`, post)).toMatchObject({ status: 302, redirects: [] });
  });
});

describe("redirects", () => {
  test("are followed and listed with their status", async () => {
    const { url } = await serve(redirecting);
    expect(await connect().get(`${url}/301?/307?end`)).toMatchObject({
      url: `${url}/end`,
      redirects: [
        { from: `${url}/301?/307?end`, to: `${url}/307?end`, status: 301 },
        { from: `${url}/307?end`, to: `${url}/end`, status: 307 },
      ],
    });
  });

  test("stop after ten hops", async () => {
    const { url } = await serve(redirecting);
    const { get } = connect();
    expect(text(await get(`${url}${"/302?".repeat(10)}/end`))).toBe("/end");
    expect(await get(`${url}${"/302?".repeat(11)}/end`)).toMatchObject({ code: "bad-redirect", requests: 11 });
  });

  test.each([
    ["Location: /", "loop"],
    ["Location: file:///feed.xml", "not an http"],
    ["Location: http://", "not an http"],
    ["Server: none", "names no address"],
  ])("fail on %j", async (header, why) => {
    const { url } = await serveRaw(`HTTP/1.1 301 Moved\r\n${header}\r\n\r\n`);
    const message = expect.stringContaining(why);
    expect(await connect().get(url)).toMatchObject({ code: "bad-redirect", requests: 1, message });
  });

  test.each([
    ["/caf\xc3\xa9 noir#top", "/caf%C3%A9%20noir"],
    ["/caf\xe9", "/caf%E9"],
  ])("keep the bytes of the location %j", async (location, path) => {
    const target = await serve(redirecting);
    const { url } = await serveRaw(`HTTP/1.1 301 Moved\r\nLocation: ${target.url}${location}\r\n\r\n`);
    expect(await connect().get(url)).toMatchObject({ url: target.url + path, status: 200 });
  });

  test("do not wait for their own body", async () => {
    const { url } = await serve((request, response) =>
      request.url === "/" ? response.writeHead(302, { location: "/end" }).write("…") : response.end("end"),
    );
    expect(text(await connect().get(url))).toBe("end");
  });

  test("carry validators only to the URL that issued them", async () => {
    const server = await serve(redirecting);
    const validators = { url: `${server.url}/end`, etag: 'W/"\xe9"', lastModified: "yesterday" };
    await connect().get(`${server.url}/302?/end`, { validators, delta: true });
    expect(server.requests.map(({ headers: h }) => [h["if-none-match"], h["if-modified-since"], h["a-im"]])).toEqual([
      [undefined, undefined, undefined],
      ['W/"\xe9"', "yesterday", "feed"],
    ]);
  });

  test("carry credentials and headers up to https, and to no other origin", async () => {
    const plain = await serve(redirecting);
    const secure = await serve(redirecting, certificateFor("a.test"));
    const seen = ({ headers }) => [headers.authorization, headers["x-key"], headers.accept];
    const result = await connect().get(
      `http://m%C3%A9:p%40ss@a.test:${plain.port}/301?https://a.test:${secure.port}/302?http://b.test:${plain.port}/`,
      { headers: { "x-key": "k", accept: "text/html" } },
    );
    const all = [`Basic ${Buffer.from("mé:p@ss").toString("base64")}`, "k", "text/html"];
    expect(plain.requests.map(seen)).toEqual([all, [undefined, undefined, "text/html"]]);
    expect(secure.requests.map(seen)).toEqual([all]);
    expect(JSON.stringify(result)).not.toContain("p%40ss");
  });

  test("carry a feed's login and headers from http to https, never back, and the referer everywhere", async () => {
    const plain = await serve(redirecting);
    const secure = await serve(redirecting, certificateFor("a.test"));
    const [http, https] = [`http://a.test:${plain.port}`, `https://a.test:${secure.port}`];
    const headers = { "user-agent": "Mine", cookie: "a=1", host: "b.test", "content-length": "9" };
    const settingsFor = (origin) => ({
      credentials: { origin, username: "me", password: "pw" },
      siteHeaders: { origin, headers },
      referer: "https://site.test/",
    });
    const { get } = connect();
    await get(`${http}/301?${https}/`, settingsFor(http));
    await get(`${https}/301?${http}/`, settingsFor(https));
    const seen = ({ headers: h }) => [h.authorization, h["user-agent"], h.cookie, h.referer, h["content-length"]];
    const all = ["Basic bWU6cHc=", "Mine", "a=1", "https://site.test/", undefined];
    const none = [undefined, expect.stringMatching(/^Godwit/), undefined, "https://site.test/", undefined];
    expect([...secure.requests, ...plain.requests].map(seen)).toEqual([all, all, all, none]);
    expect(plain.requests[0].headers.host).toBe(`a.test:${plain.port}`);
  });

  test("end at the first hop that the caller refuses", async () => {
    const { url } = await serve(redirecting);
    const { get } = connect();
    const refuse = async (to) => (to === `${url}/end` ? "Not now" : undefined);
    const refused = { code: "host-paused", message: "Not now", url: `${url}/end` };
    expect(await get(`${url}/302?/end`, { refuse })).toMatchObject({ ...refused, requests: 1 });
    expect(await get(`${url}/end`, { refuse })).toMatchObject({ ...refused, requests: 0 });
  });
});

describe("compression", () => {
  const fastBrotli = (body) => zlib.brotliCompressSync(body, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } });

  test.each([
    ["gzip", zlib.gzipSync],
    ["X-GZIP", zlib.gzipSync],
    ["br", fastBrotli],
    ["deflate", zlib.deflateSync],
    ["deflate", zlib.deflateRawSync],
    ["gzip, br", (body) => fastBrotli(zlib.gzipSync(body))],
    ["UTF-8", (body) => Buffer.from(body)],
  ])("%s is undone, for small and large bodies", async (encoding, compress) => {
    for (const body of ["hello", randomBytes(100).toString("hex").repeat(10_000)]) {
      const sent = compress(body);
      const { url } = await serve((_, response) => response.setHeader("content-encoding", encoding).end(sent));
      const result = await connect().get(url);
      expect(text(result) === body).toBe(true);
      expect(result).toMatchObject({ wireSize: sent.length });
    }
  });

  test.each([
    ["gzip", zlib.gzipSync("hello ".repeat(99)).subarray(0, -12), "cut-short"],
    ["br", fastBrotli("hello ".repeat(99)).subarray(0, -4), "cut-short"],
    ["gzip", Buffer.from("not gzip at all"), "bad-response"],
    ["zstd", Buffer.from("anything"), "bad-response"],
    ["gzip", zlib.gzipSync(Buffer.alloc(3_000_000)), "too-large"],
  ])("a bad %s body fails (%#)", async (encoding, sent, code) => {
    const { url } = await serve((_, response) => response.setHeader("content-encoding", encoding).end(sent));
    expect(await connect().get(url, { maxBytes: 2_000_000 })).toMatchObject({ code });
  });

  test("a body of exactly the limit passes", async () => {
    const sent = zlib.gzipSync("x".repeat(1000));
    const { url } = await serve((_, response) => response.setHeader("content-encoding", "gzip").end(sent));
    expect(await connect().get(url, { maxBytes: 1000 })).toMatchObject({ status: 200 });
    expect(await connect().get(url, { maxBytes: 999 })).toMatchObject({ code: "too-large" });
  });

  test("a long compressed error page is cut to 64 KB", async () => {
    const page = randomBytes(200_000).toString("hex");
    const sent = zlib.gzipSync(page);
    const { url } = await serve((_, response) => response.writeHead(404, { "content-encoding": "gzip" }).end(sent));
    expect(text(await connect().get(url))).toBe(page.slice(0, 65536));
  });
});

describe("a checksum", () => {
  const sent = zlib.gzipSync("hello");
  const answer = async (headers, status = 200) => {
    const all = { "content-encoding": "gzip", ...headers };
    const { url } = await serve((_, response) => response.writeHead(status, all).end(sent));
    return connect().get(url);
  };

  test.each([
    ["content-md5", sum("md5", sent)],
    ["content-md5", sum("md5", sent, "hex")],
    ["content-md5", sum("md5", "hello")],
    ["digest", `UNIXsum=30637, SHA=${sum("sha1", sent)}`],
    ["content-digest", `sha-256=:${sum("sha256", sent)}:`],
    ["repr-digest", `md5=:AAAA:, sha-512=:${sum("sha512", sent)}:`],
  ])("is verified in %s: %s", async (header, value) => {
    expect(await answer({ [header]: value })).toMatchObject({ digest: { header, verified: true } });
  });

  test("is the strongest one sent, and a wrong one still gives the body", async () => {
    const result = await answer({ "content-md5": sum("md5", sent), digest: `sha-256=${sum("sha256", "other")}` });
    expect(result).toMatchObject({ digest: { header: "digest", verified: false } });
    expect(text(result)).toBe("hello");
  });

  test("of the whole feed is not held against a delta", async () => {
    expect(await answer({ "repr-digest": `sha-256=:${sum("sha256", "whole")}:` }, 226)).not.toHaveProperty("digest");
  });

  test("that is already known ends the request at the headers", async () => {
    const server = await serve((_, response) => {
      response.writeHead(200, { "content-md5": sum("md5", "hello"), "content-length": 5 }).write("he");
      if (server.requests.length === 1) response.end("llo");
    });
    const { get } = connect();
    const { url, digest } = await get(server.url);
    const again = await get(url, { validators: { url, digest: digest.value } });
    expect(again).toMatchObject({ kind: "same-digest", status: 200, wireSize: 2 });
    await vi.waitFor(() => expect(server.sockets.size).toBe(0));
  });
});
