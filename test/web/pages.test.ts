import { expect, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { articlePage, html, newsPage, POSTS } from "../support/web-pages.js";
import { button, eventually, expectAccessible, field, inBrowser, PHONE, rows, sees, testApp } from "./browser.js";

const DARK_PHONE = { ...PHONE, colorScheme: "dark" };

inBrowser("following and saving pages", () => {
  test("the user picks one of a page's feeds by its latest titles", async () => {
    const { open, site, reader } = await testApp();
    site.set("/posts", rss(["Peas"]));
    site.set("/comments", rss(["Nice peas"], { title: "Comments" }));
    const links = ["/posts", "/comments"].map((to) => `<link rel="alternate" type="application/rss+xml" href="${to}">`);
    const page = await open("/add", DARK_PHONE);
    await field(page, "Address").fill(site.set("/", html("", links.join(""))));
    await button(page, "Subscribe").click();
    await page.getByRole("radio", { name: /Nice peas/ }).check();
    await button(page, "Subscribe").click();
    await eventually(() => rows(page)).toEqual(["Nice peas"]);
    expect(await reader.feeds()).toMatchObject([{ url: site.url("/comments") }]);
  });

  test("a page with no feed is followed after a preview", async () => {
    const { open, site, reader } = await testApp();
    const page = await open("/add", DARK_PHONE);
    await field(page, "Address").fill(site.set("/news/", newsPage(4)));
    await button(page, "Subscribe").click();
    await sees(page, POSTS[3]);
    expect(await reader.feeds()).toEqual([]);
    await expectAccessible(page);
    await button(page, "Subscribe").click();
    await eventually(() => rows(page)).toEqual(POSTS.slice(0, 4).reverse());
  });

  test("a gone feed goes on from its site's page, with nothing doubled", async () => {
    const { open, site, reader } = await testApp();
    const items = POSTS.slice(0, 4).map((title, n) => ({ id: `${n}`, title, url: site.url(`/news/post-${n}`) }));
    const { id } = await reader.subscribe(site.set("/feed", rss(items, { site: site.set("/news/", newsPage(5)) })));
    await reader.mark("read", (await reader.entryIds()).items);
    site.set("/feed", { status: 410 });
    await reader.refresh({ all: true });
    const page = await open("/notices", DARK_PHONE);
    expect((await page.locator(".found").boundingBox())?.width).toBeGreaterThan(250);
    await button(page, "Go on from this page").click();
    await eventually(() => reader.feeds()).toMatchObject([{ id, status: "active", unread: 1 }]);
    expect((await reader.entryIds()).items).toHaveLength(5);
  });

  test.each(["Look at this (ADDRESS).", "“On curlews”: ADDRESS, via Ann"])(
    "the shared text %s is saved at a press",
    async (text) => {
      const { open, site, reader } = await testApp();
      const url = site.set("/Curlew_(bird)", articlePage());
      const page = await open(`/save?${new URLSearchParams({ text: text.replace("ADDRESS", url) })}`, DARK_PHONE);
      expect(await field(page, "Address").inputValue()).toBe(url);
      expect(await reader.feeds()).toEqual([]);
      await button(page, "Save").click();
      await sees(page.locator(".prose"), "probes the mud");
    },
  );
});
