import { expect, test } from "vitest";
import { item } from "../support/feed-server.js";
import { eventually, expectAccessible, inBrowser, link, PHONE, PICTURE, rows, testApp } from "./browser.js";

const PAGES =
  "add notices subscriptions bandwidth rules published settings settings/phone settings/data settings/account settings/users nowhere";

inBrowser("every view", () => {
  test.each([
    ["a desk, light", { colorScheme: "light" }],
    ["a phone, dark", { colorScheme: "dark", ...PHONE }],
  ])(
    "has an address, fits its width, and gives axe nothing serious, on %s",
    { timeout: 300_000 },
    async (_, device) => {
      const { open, subscribe, site, reader } = await testApp();
      const body = `<h2>Sowing</h2><p><a href="/a">Peas</a> like ${"very".repeat(40)} cool soil.</p><img src="${site.set("/a.png", PICTURE)}" width="2000"><pre>${"wide ".repeat(80)}</pre>`;
      const feed = await subscribe("/feed", [item("Peas", { body }), "Beans"], { folder: "Home" });
      await subscribe("/gone", ["Kale"], { title: "A gone feed with a very long name that fits on no phone at all" });
      site.set("/gone", 410);
      await reader.refresh({ all: true });
      const [entry] = (await reader.entryIds({ feed: feed.id })).items;
      const lists = [
        "",
        "unread",
        "starred",
        "folder?name=Home",
        "search",
        `search?q=peas&entry=${entry}`,
        `feed/${feed.id}`,
      ];
      const page = await open("/", device);
      for (const path of [...lists, `subscriptions/${feed.id}`, ...PAGES.split(" ")]) {
        await page.goto(`/${path}`);
        await page.locator(".app:not(:has(.loading))").waitFor();
        await expectAccessible(page);
        const wide = await page
          .locator(".scroll, .bar")
          .evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth + 1));
        expect(wide, path).toBe(false);
      }
    },
  );

  test("the sidebar holds 2,000 feeds in few rows, and shows the one that is open", async () => {
    const { open, reader, site } = await testApp();
    const outlines = Array.from({ length: 2000 }, (_, index) => ({
      url: site.url(`/${index}`),
      title: `Feed ${index}`,
      folder: "Many",
    }));
    const { added } = await reader.addSubscriptions(outlines);
    const page = await open(`/feed/${added[1500]}`);
    // Its folder starts closed, and stands for it until opened.
    await page.locator(".source:has([aria-current=page]) button[aria-expanded=false]").click();
    await link(page, "Feed 1500").waitFor();
    await page.keyboard.press("Shift+J");
    await eventually(() => page.locator(".source [aria-current=page]").textContent()).toBe("Feed 1501");
    expect(await page.locator(".source").count()).toBeLessThan(100);
    await page.keyboard.type("gu");
    await page.getByRole("button", { name: "Feeds in Many" }).click();
    await eventually(() => page.locator(".source").last().textContent()).toBe("Many");
  });

  test("a feed's icon is fetched through the server, once", async () => {
    const { open, subscribe, site } = await testApp();
    site.set("/favicon.ico", PICTURE);
    await subscribe("/feed", ["Peas", "Beans"]);
    const page = await open("/unread");
    await eventually(() => rows(page)).toHaveLength(2);
    await eventually(() =>
      page.locator(".feed-icon img").evaluateAll((icons) => icons.map((icon) => icon.naturalWidth)),
    ).toEqual([1, 1, 1]);
    const asked = site.requests.filter(({ path }) => path === "/favicon.ico");
    expect(asked.map(({ headers }) => headers["user-agent"])).toEqual([expect.stringMatching(/godwit/i)]);
  });
});
