import sharp from "sharp";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/duration.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testServer } from "../support/server.js";

const png = (text) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.from(text)]);
const typed = (type, body) => ({ headers: { "content-type": type }, body });

/** Subscribes to a feed whose entry shows these pictures, and gives their addresses on the proxy. */
async function proxied({ api }, site, ...urls) {
  const body = urls.map((url) => `<img src="${url}">`).join("");
  await api.post("feeds", { url: site.set("/feed", rss([item("apple", { body })], { site: site.origin })) });
  const { html } = (await api.get("entries/1")).body;
  const paths = [...html.matchAll(/src="([^"]+)"/g)].map(([, path]) => path);
  expect(paths).toEqual(urls.map(() => expect.stringMatching(/^\/images\//)));
  return paths;
}

test("a picture comes through without a cookie, and its publisher learns nothing of the reader", async () => {
  const [site, server] = [await feedServer(), await testServer()];
  const [path] = await proxied(server, site, site.set("/a.png?size=2", typed("application/octet-stream", png("a"))));
  const browser = { cookie: "a=b", referer: server.url, "user-agent": "Reader's browser" };
  const { status, headers, body } = await server.stranger.get(path, browser);
  expect([status, headers.get("content-type"), body.at(-1)]).toEqual([200, "image/png", "a"]);
  for (const value of Object.values(browser)) expect(Object.values(site.requests.at(-1).headers)).not.toContain(value);
});

test("an address that was not signed as it stands is not fetched", async () => {
  const [site, server] = [await feedServer(), await testServer()];
  const [path] = await proxied(server, site, site.set("/a.png", png("a")));
  const asked = site.requests.length;
  const others = { 2: "0".repeat(32), 3: "2", 4: "2", 5: Buffer.from(site.url("/b.png")).toString("base64url") };
  for (const [place, other] of Object.entries(others)) {
    expect((await server.stranger.get(path.split("/").with(Number(place), other).join("/"))).status).toBe(404);
  }
  expect(site.requests).toHaveLength(asked);
});

test("only pictures within the limit pass, and SVG is sandboxed", async () => {
  const [site, server] = [await feedServer(), await testServer()];
  const paths = await proxied(
    server,
    site,
    site.set("/drawing", typed("image/svg+xml", "<svg/>")),
    site.set("/page", typed("text/html", "<p>Hello")),
    site.set("/disguised", typed("image/png", "<p>Hello")),
    site.set("/large", typed("image/png", png("x".repeat(15_000_000)))),
    site.url("/missing"),
  );
  const [svg, ...rest] = await Promise.all(paths.map((path) => server.stranger.get(path)));
  expect(svg.headers.get("content-security-policy")).toMatch(/^default-src 'none';.* sandbox$/);
  expect(svg.headers.get("x-content-type-options")).toBe("nosniff");
  expect(rest.map(({ body }) => body.code)).toEqual(["not-an-image", "not-an-image", "too-large", "not-an-image"]);
});

test("a public feed's pictures and icon cannot reach a private address", async () => {
  const [site, inside] = [await feedServer(), await feedServer({ host: "127.0.0.2" })];
  const server = await testServer({
    readerOptions: { http: { isPrivateAddress: (address) => address === "127.0.0.2" } },
  });
  const camera = inside.set("/camera.png", png("private"));
  site.set("/", `<link rel="icon" href="${camera}">`);
  site.set("/favicon.ico", redirect(302, camera));
  for (const path of await proxied(server, site, camera, site.url("/favicon.ico"))) {
    expect((await server.stranger.get(path)).body.code).toBe("private-address");
  }
  expect((await server.api.get("feeds/1/icon")).status).toBe(204);
  expect(inside.requests).toEqual([]);
});

test("an icon is the feed's own, else its page's, else /favicon.ico", async () => {
  const [site, { api, clock }] = [await feedServer(), await testServer()];
  const icon = `<icon>${site.set("/own.png", png("own"))}</icon><link href="${site.origin}/blog/"/>`;
  await api.post("feeds", {
    url: site.set("/feed", `<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title>${icon}</feed>`),
  });
  site.set("/blog/", '<html><head><base href="/art/"><link rel="Shortcut Icon" href="page.png?a&amp;b"></head>');
  site.set("/art/page.png?a&b", png("page"));
  site.set("/favicon.ico", png("root"));
  expect(site.requests).toHaveLength(1);

  const steps = [
    ["own", "/own.png"],
    ["page", "/blog/"],
    ["root", "/favicon.ico"],
    ["root", "/none"],
  ];
  for (const [expected, breaks] of steps) {
    expect((await api.get("feeds/1/icon")).body).toContain(expected);
    const asked = site.requests.length;
    expect((await api.get("feeds/1/icon")).body).toContain(expected);
    expect(site.requests).toHaveLength(asked);
    site.set(breaks, 404);
    clock.advance(30 * DAY);
  }
});

test("a site without an icon is not asked again that day", async () => {
  const [site, server] = [await feedServer(), await testServer()];
  await proxied(server, site);
  site.set("/favicon.ico", typed("text/html", "<h1>Not here</h1>"));
  for (const _ of [1, 2]) expect((await server.api.get("feeds/1/icon")).status).toBe(204);
  expect(site.requests.map(({ path }) => path)).toEqual(["/feed", "/", "/favicon.ico"]);
});

test("a slow site's icon holds no request for long, and is fetched once", async () => {
  const [site, server] = [await feedServer(), await testServer()];
  await proxied(server, site);
  const held = [];
  site.set("/favicon.ico", (_request, response) => void held.push(response));
  const answers = await Promise.all([1, 2].map(() => server.api.get("feeds/1/icon")));
  expect(answers.map(({ status }) => status)).toEqual([204, 204]);
  await expect.poll(() => held.length).toBe(1);
  held[0].end(png("late"));
  expect((await server.reader.images.icon(1)).type).toBe("image/png");
  expect(held).toHaveLength(1);
});

test("a picture is asked for with its site's origin, and without where that is refused", async () => {
  const [site, other, server] = [await feedServer(), await feedServer(), await testServer()];
  const own = site.set("/a.png", ({ headers }) => (headers.referer === `${site.origin}/` ? png("a") : 403));
  const borrowed = other.set("/b.png", ({ headers }) => (headers.referer ? 403 : png("b")));
  for (const path of await proxied(server, site, own, borrowed))
    expect((await server.stranger.get(path)).status).toBe(200);
});

test("a picture that failed is asked for again only after an hour, but one that met a pause right after that", async () => {
  const [site, server] = [await feedServer(), await testServer()];
  const [lost, paused] = await proxied(server, site, site.url("/lost.png"), site.url("/paused.png"));
  const codes = async (path) => [
    (await server.stranger.get(path)).body.code,
    (await server.stranger.get(path)).body.code,
  ];
  site.set("/paused.png", { status: 429, headers: { "retry-after": "600" } });
  expect(await codes(lost)).toEqual(["not-an-image", "not-an-image"]);
  expect(await codes(paused)).toEqual(["host-paused", "host-paused"]);
  expect(site.requests.map(({ path }) => path)).toEqual(["/feed", "/lost.png", "/paused.png"]);
  for (const path of ["/lost.png", "/paused.png"]) site.set(path, png("a"));
  server.clock.advance(HOUR / 2);
  expect([(await server.stranger.get(lost)).status, (await server.stranger.get(paused)).status]).toEqual([422, 200]);
  server.clock.advance(HOUR / 2);
  expect((await server.stranger.get(lost)).status).toBe(200);
});

test("a list's thumbnail is a small copy, but not of SVG or of too many pixels", async () => {
  const [site, { api, stranger }] = [await feedServer(), await testServer()];
  const blank = (width, height) =>
    sharp({ create: { width, height, channels: 3, background: "red" } })
      .jpeg()
      .toBuffer();
  const huge = await blank(8, 8);
  // The height and width in its header.
  huge.writeUInt32BE(0x4000_4000, huge.indexOf(Buffer.from("ffc0", "hex")) + 5);
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  const answers = {
    photo: await blank(1280, 960),
    huge,
    drawing: typed("image/svg+xml", drawing),
    disguised: typed("image/png", drawing),
  };
  const items = Object.entries(answers).map(([name, answer]) =>
    item(name, { body: `<img src="${site.set(`/${name}`, answer)}">` }),
  );
  await api.post("feeds", { url: site.set("/feed", rss([...items, "none"])) });
  const links = Object.fromEntries(
    (await api.get("entries")).body.items.map(({ title, thumbnail }) => [title, thumbnail]),
  );
  const small = await (await stranger.request("GET", links.photo)).arrayBuffer();
  expect(await sharp(small).metadata()).toMatchObject({ format: "webp", width: 640, height: 480 });
  expect((await stranger.get(links.huge)).body.code).toBe("too-large");
  expect((await stranger.get(links.drawing)).body).toBe(drawing);
  expect((await stranger.get(links.disguised)).body.code).toBe("not-an-image");
  expect(links.none).toBeNull();
});
