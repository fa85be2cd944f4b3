import { expect, test } from "vitest";
import { item } from "../support/feed-server.js";
import { button, eventually, inBrowser, PHONE, PICTURE, sees, testApp } from "./browser.js";

inBrowser("showing an entry", () => {
  test("it reads as it was meant on a phone in dark mode, within the page's policy", async () => {
    const { open, subscribe, site } = await testApp();
    const picture = site.set("/a.png", PICTURE);
    const body = `<p>So <span style="text-decoration: underline">never</span>
      <img alt="bird" class="wp-smiley" style="height: 1em" width="72" height="72" src="${picture}"></p>
      <svg viewBox="0 0 600 100" aria-label="chart"><style>rect { fill: red }</style><rect width="9" height="9"/></svg>
      <img src="${picture}" alt="comic" width="900" height="300" title="The second joke">
      <p>Android نظام تشغيل</p><div><math><mtext>${"x+".repeat(99)}</mtext></math></div>`;
    await subscribe("/feed", [
      item("Waders", { body, url: site.url("/gone"), extra: '<enclosure url="/minutes.pdf"/>' }),
    ]);
    const page = await open("/feed/1?entry=1", { ...PHONE, colorScheme: "dark" });
    const prose = page.locator(".story .prose");
    const style = (element, name) => element.evaluate((node, key) => getComputedStyle(node)[key], name);
    await sees(prose, "The second joke");
    await sees(page.locator(".attachment"), "minutes.pdf");
    expect(await style(prose.getByText("never"), "textDecorationLine")).toBe("underline");
    expect(await style(prose.getByText("Android"), "direction")).toBe("rtl");
    expect((await prose.getByAltText("bird").boundingBox()).height).toBeLessThan(25);
    await eventually(() => prose.getByAltText("chart").evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    expect(await style(prose.getByAltText("chart"), "backgroundColor")).toBe("rgb(255, 255, 255)");
    expect(await page.locator("#article").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);

    await button(page, "Whole article").click();
    await sees(page.locator(".toast"), /publisher’s site.*404/);
  });
});
