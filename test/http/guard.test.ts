import http from "node:http";
import net from "node:net";
import { describe, expect, test } from "vitest";
import { isPrivateAddress } from "../../src/http/guard.js";
import { readProxies } from "../../src/http/proxy.js";
import { certificateFor } from "../support/tls.js";
import { connect, listen, serve, text } from "./setup.js";

const hello = (_, response) => response.end("hello");

/** In these tests 127.0.0.2 stands for the public internet. */
const PUBLIC = "127.0.0.2";
const world = {
  isPrivateAddress: (address) => address !== PUBLIC,
  resolve: async (name) => [name.startsWith("public") ? PUBLIC : "127.0.0.1"],
};

describe("an address", () => {
  test.each(
    `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a00:1 64:ff9b:1::1 ::8.8.8.8
    2002:a00:1:: 2001::1 2001:db8::1 4000::1 nonsense`.split(/\s+/),
  )("%s is private", (address) => expect(isPrivateAddress(address)).toBe(true));

  test.each(["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"])(
    "%s is public",
    (address) => expect(isPrivateAddress(address)).toBe(false),
  );
});

describe("the guard", () => {
  test.each(["127.0.0.1", "127.1", "0x7f.1", "2130706433", "0177.0.0.1", "[::ffff:127.0.0.1]", "home.test"])(
    "refuses %s before it connects",
    async (host) => {
      const server = await serve(hello);
      const { get, client } = connect();
      const url = `http://${host}:${server.port}`;
      expect(await get(url, { allowPrivate: false })).toMatchObject({ code: "private-address", requests: 0 });
      expect(await client.locate(url)).toBe("private");
      expect(server.counts.opened).toBe(0);
    },
  );

  test("is not bypassed by a kept connection", async () => {
    const server = await serve(hello);
    const { get } = connect();
    expect(await get(server.url)).toMatchObject({ status: 200, allowPrivate: true });
    expect(await get(server.url, { allowPrivate: false })).toMatchObject({ code: "private-address" });
    expect(server.requests.length).toBe(1);
  });

  test("takes a chain's right away at its first public address, also on a kept connection", async () => {
    const home = await serve(hello);
    const redirect = http.createServer((_, response) => response.writeHead(302, { location: home.url }).end());
    const outside = await listen(redirect, PUBLIC);
    const { get, client } = connect(world);
    const refused = { code: "private-address", allowPrivate: false, requests: 1 };
    expect([await get(outside.url), await get(outside.url)]).toMatchObject([refused, refused]);
    expect(await client.locate(outside.url)).toBe("public");
    expect([outside.counts.opened, home.counts.opened]).toEqual([1, 0]);
  });

  test("connects only to the public addresses that it checked", async () => {
    const home = await serve(hello);
    const answers = [["127.0.0.1", PUBLIC], ["127.0.0.1"]];
    const { get } = connect({ ...world, resolve: async () => answers.shift() });
    expect(await get(`http://a.test:${home.port}`, { allowPrivate: false })).toMatchObject({ code: "unreachable" });
    expect(home.counts.opened).toBe(0);
  });
});

describe("a proxy", () => {
  /** Answers plain requests itself, and leads every tunnel to one port of this machine. */
  async function startProxy(tunnelPort?: number) {
    const proxy = await serve((request, response) => response.end(`via proxy: ${request.url}`));
    proxy.server.on("connect", (request, socket) => {
      proxy.requests.push(request);
      if (!tunnelPort) return socket.end("HTTP/1.1 407 Who are you\r\n\r\n");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(net.connect(tunnelPort, "127.0.0.1").on("error", () => {})).pipe(socket);
    });
    return proxy;
  }

  test("is asked for a plain URL in full, with its own password", async () => {
    const proxy = await startProxy();
    const { get } = connect({ ...world, env: { HTTP_PROXY: `me:pw@127.0.0.1:${proxy.port}` } });
    expect(text(await get("http://public.test/a?b", { allowPrivate: false }))).toBe(
      "via proxy: http://public.test/a?b",
    );
    expect(proxy.requests[0].headers).toMatchObject({ host: "public.test", "proxy-authorization": "Basic bWU6cHc=" });
  });

  test("tunnels https, and its password does not reach the server", async () => {
    const server = await serve(hello, certificateFor("public.test"));
    const proxy = await startProxy(server.port);
    const { get } = connect({ ...world, env: { https_proxy: `http://me:pw@127.0.0.1:${proxy.port}` } });
    expect(await get("https://public.test/")).toMatchObject({ status: 200, allowPrivate: false });
    expect(text(await get("https://public.test/"))).toBe("hello");
    expect(proxy.requests).toMatchObject([
      { url: "public.test:443", headers: { "proxy-authorization": "Basic bWU6cHc=" } },
    ]);
    expect(server.requests[0].headers).not.toHaveProperty("proxy-authorization");
    expect(server.requests[0].headers.host).toBe("public.test");
  });

  test("that refuses a tunnel is named", async () => {
    const { get } = connect({ env: { ALL_PROXY: (await startProxy()).url } });
    const message = expect.stringMatching(/proxy.*407/);
    expect(await get("https://a.test/")).toMatchObject({ code: "unreachable", message });
  });

  test("is asked for nothing private, and nothing unchecked, without the right", async () => {
    const proxy = await startProxy();
    const resolve = async (name) => (name === "mixed.test" ? [PUBLIC, "127.0.0.1"] : []);
    const { get } = connect({ ...world, resolve, env: { http_proxy: proxy.url } });
    expect(await get("http://mixed.test/", { allowPrivate: false })).toMatchObject({ code: "private-address" });
    expect(await get("http://unknown.test/", { allowPrivate: false })).toMatchObject({ code: "unknown-host" });
    expect(proxy.counts.opened).toBe(0);
    expect(await get("http://unknown.test/")).toMatchObject({ status: 200, allowPrivate: false });
  });

  test("of a kind that is not supported is never gone around", async () => {
    const server = await serve(hello);
    const result = await connect({ env: { all_proxy: "socks5://me:secret@proxy.test" } }).get(
      `http://a.test:${server.port}`,
    );
    expect(result).toMatchObject({ code: "unreachable", message: expect.stringMatching(/^ALL_PROXY must be[a-z ]+$/) });
    expect(server.counts.opened).toBe(0);
  });

  test.each([
    ["", "http://localhost:8080", false],
    ["", "http://127.0.0.5", false],
    ["", "http://[::1]", false],
    ["*", "http://a.test", false],
    ["b.test, A.test", "http://www.a.test", false],
    [".a.test", "http://a.test", false],
    ["*.a.test", "http://www.a.test", false],
    ["a.test", "http://data.test", true],
    ["a.test:8080", "http://a.test:8080", false],
    ["a.test:8080", "http://a.test", true],
    ["10.0.0.0/8,fd00::/8", "http://10.1.2.3", false],
    ["10.0.0.0/8,fd00::/8", "http://[fd00::1]", false],
    ["10.0.0.0/8,fd00::/8", "http://a.test", true],
    ["[fd00::1]:80", "http://[fd00::1]", false],
    ["", "https://a.test", false],
  ])("with NO_PROXY=%j serves %s: %s", (NO_PROXY, url, proxied) => {
    expect(Boolean(readProxies({ http_proxy: "proxy.test:3128", NO_PROXY })(new URL(url)))).toBe(proxied);
  });
});
