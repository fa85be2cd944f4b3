import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { redirect, rss } from "../support/feed-server.js";
import { PASSWORD } from "../support/server.js";
import { button, eventually, expectAccessible, field, inBrowser, link, rows, sees, testApp } from "./browser.js";

const opml = (urls) => ({
  name: "feeds.opml",
  mimeType: "text/x-opml",
  buffer: Buffer.from(
    `<opml version="2.0"><body>${urls.map((url) => `<outline text="${url.split("/").at(-1)}" xmlUrl="${url}"/>`).join("")}</body></opml>`,
  ),
});

inBrowser("the first run", () => {
  test("the owner sets a password by the printed link, and subscribes to an address", async () => {
    const { open, server, site } = await testApp();
    const page = await open("/", { user: null });
    await sees(page, "Open the link that");
    await page.goto(server.setupUrl);
    await field(page, "Password").fill(PASSWORD);
    await field(page, "Password again").fill("something else");
    await button(page, "Set password").click();
    await sees(page, "The two passwords differ.");
    await expectAccessible(page);
    await field(page, "Password again").fill(PASSWORD);
    await button(page, "Set password").click();

    await sees(page, "What would you like to read?");
    expect(page.url()).not.toContain("#");
    await field(page, "Address").fill(site.url("/nothing"));
    await button(page, "Subscribe").click();
    await sees(page.getByRole("alert"), "404");
    await expectAccessible(page);
    await field(page, "Address").fill(site.set("/feed", rss(["Peas"])));
    await page.keyboard.press("Enter");
    await eventually(() => rows(page)).toEqual(["Peas"]);
  });

  test("a page that names several feeds offers the choice", async () => {
    const { open, site, reader } = await testApp();
    const named = (title) =>
      `<link rel="alternate" type="application/rss+xml" title="${title}" href="${site.set(`/${title}`, rss([`One of ${title}`]))}">`;
    const page = await open("/add");
    await field(page, "Address").fill(
      site.set("/", {
        headers: { "content-type": "text/html" },
        body: `<html><head>${named("Posts")}${named("Photos")}</head></html>`,
      }),
    );
    await field(page, "Folder").fill("Garden");
    await button(page, "Subscribe").click();
    await page.getByRole("radio", { name: /Photos/ }).check();
    await button(page, "Subscribe").click();
    await eventually(() => rows(page)).toEqual(["One of Photos"]);
    expect(await reader.feeds()).toMatchObject([{ url: site.url("/Photos"), folder: "Garden" }]);
  });

  test("an import shows its progress, and then what was healthy, moved or dead", async () => {
    const { open, site } = await testApp();
    let release = () => {};
    const slow = new Promise((resolve) => {
      release = () => resolve(rss(["Late"]));
    });
    const urls = [
      site.set("/well", rss(["Peas"])),
      site.set("/old", redirect(301, site.set("/new", rss(["Beans"])))),
      site.set("/gone", 410),
      site.set("/broken", 500),
      site.set("/slow", () => slow),
    ];
    const page = await open("/");
    await page.locator("[type=file]").setInputFiles({ ...opml([]), buffer: Buffer.from("a shopping list") });
    await page.getByRole("alert").waitFor();
    await page.locator("[type=file]").setInputFiles(opml(urls));
    await eventually(() => page.getByRole("progressbar").evaluate((bar) => [bar.value, bar.max])).toEqual([4, 5]);
    release();
    await sees(page, "Imported 5 feeds");
    expect(await page.locator(".figures div").allTextContents()).toEqual(["Healthy2", "Moved1", "Failing1", "Dead1"]);
    await sees(page, site.url("/new"));
    await expectAccessible(page);
    await link(page, "Start reading").click();
    await eventually(async () => (await rows(page)).sort()).toEqual(["Beans", "Late", "Peas"]);
  });

  test("the first load is at most 80,000 bytes of gzipped script", async () => {
    const { open, subscribe, url } = await testApp();
    await subscribe("/feed", ["Peas"]);
    const page = await open("/unread");
    await eventually(() => rows(page)).toEqual(["Peas"]);
    const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    const scripts = [...loaded.filter((name) => name.endsWith(".js")), `${url}/sw.js`];
    let bytes = 0;
    for (const script of scripts) bytes += gzipSync(await (await fetch(script)).arrayBuffer()).length;
    expect(scripts.length).toBeGreaterThan(1);
    expect(bytes).toBeLessThanOrEqual(80_000);
  });

  test("the app can be installed", async () => {
    const page = await (await testApp()).open("/");
    const devtools = await page.context().newCDPSession(page);
    const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
    expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
    const { icons } = JSON.parse((await devtools.send("Page.getAppManifest")).data);
    for (const { src, type } of icons) expect((await page.request.get(src)).headers()["content-type"]).toBe(type);
  });
});
