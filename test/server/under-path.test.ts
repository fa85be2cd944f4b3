import { describe, expect, test } from "vitest";
import { atom, feedServer, item } from "../support/feed-server.js";
import { testHub } from "../support/hub.js";
import { blocksOfManual, freePort, nginx, startNginx } from "../support/nginx.js";
import { titles } from "../support/reader.js";
import { clientOf, testServer } from "../support/server.js";

// The last two begin like paths of Godwit's own.
describe.skipIf(!nginx).each(["/rss", "/a/b%20c", "/feeds", "/reader"])("under %s", (base) => {
  test.each(["passes on", "strips"])("everything works behind a proxy that %s the path", async (way) => {
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const root = origin + base;
    const { url, reader, api, appPassword } = await testServer({ readerOptions: { publicUrl: `${root}/` } });
    const [location] = blocksOfManual(way === "strips" ? `${url}/` : url);
    await startNginx(port, location.replace("location / ", `location "${decodeURI(base)}/" `));
    const { get, post } = clientOf(root, api.headers);

    const [site, hub] = [await feedServer(), await testHub(origin)];
    const picture = site.set("/pea.svg", { headers: { "content-type": "image/svg+xml" }, body: "<svg></svg>" });
    const document = (items) => atom(items, { extra: hub.links(site.url("/feed")) });
    const feed = site.set("/feed", document([item("Peas", { body: `<img src="${picture}">` })]));
    expect((await post("feeds", { url: feed })).status).toBe(200);
    const [, image] = /src="(.*?)"/.exec((await get(`entries/${(await reader.entryIds()).items[0]}`)).body.html);
    expect((await fetch(origin + image)).status).toBe(200);
    expect((await get("openapi.json")).body.servers).toEqual([{ url: `${root}/api/v1` }]);

    await reader.push.sync();
    expect(await hub.push(document(["Beans"]))).toEqual([200]);
    expect(await titles(reader)).toContain("Beans");

    await reader.publications.create({ name: "news", title: "News", authority: "example.org" });
    expect((await get(`${root}/feeds/news.atom`)).body).toContain(`href="${root}/feeds/news.atom"`);

    const phone = clientOf(root, { authorization: `GoogleLogin auth=${appPassword}` });
    const [{ iconUrl }] = (await phone.get(`${root}/reader/api/0/subscription/list?output=json`)).body.subscriptions;
    expect(iconUrl.startsWith(`${root}/images/`)).toBe(true);
    expect((await get(`${root}/fever/?api`)).body).toMatchObject({ api_version: expect.any(Number) });

    const [, script] = /<script[^>]* src="(.*?)"/.exec((await get(`${root}/settings/account`)).body);
    expect((await fetch(origin + script)).headers.get("content-type")).toContain("javascript");
    expect((await fetch(`${url}${base}?a=1`, { redirect: "manual" })).headers.get("location")).toBe(`${base}/?a=1`);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
  });
});
