import { expect, test } from "vitest";
import { item, rss } from "../support/feed-server.js";
import { dated, expectAccessible, inBrowser, sees, testApp } from "./browser.js";

const counted = (number) =>
  `<p>The counters saw ${number} godwits on the mudflats at dawn, thin after eleven days aloft.</p>`;

inBrowser("an edited entry", () => {
  test("shows what changed word by word, as text, and a starred one offers its rewrite", async () => {
    const { open, subscribe, site, reader, clock } = await testApp();
    await subscribe("/feed", [
      item("Early count", { id: "1", body: counted("forty") }),
      item("Essay", { body: counted("no") }),
    ]);
    const [count, essay] = (await reader.entryIds()).items;
    await reader.mark("starred", [essay]);
    clock.advance(60_000);
    const edits = [
      item("Early count", { id: "1", title: "Final count", body: counted("&lt;b&gt;") }),
      item("Essay", { body: "<p>This piece has been withdrawn by its author, who no longer holds that view.</p>" }),
    ];
    site.set("/feed", rss(dated(edits), { site: site.origin }));
    await reader.refresh({ all: true });

    const page = await open(`/feed/1?entry=${count}`);
    await page.getByText("Show what changed").click();
    await sees(page.locator("del"), "forty");
    expect(await page.locator("del").allTextContents()).toEqual(["Early", "forty"]);
    expect(await page.locator("ins").allTextContents()).toEqual(["Final", "<b>"]);
    await expectAccessible(page);

    await page.goto(`/feed/1?entry=${essay}`);
    await sees(page.locator(".story > .prose"), "no godwits");
    await page.getByText("Show the rewrite").click();
    await sees(page.locator(".edited .prose"), "withdrawn");
  });
});
