import { expect, test } from "vitest";
import { item } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import {
  button,
  eventually,
  expectAccessible,
  inBrowser,
  link,
  many,
  openTitle,
  PICTURE,
  pressFor,
  readyForOffline,
  recording,
  rows,
  sees,
  testApp,
  unreadRows,
} from "./browser.js";

const long = "<p>A line of the text.</p>".repeat(60);
const scrolled = (page) => page.locator("#article").evaluate((box) => box.scrollTop);
const thumbnails = (page) =>
  page.locator(".thumbnail").evaluateAll((images) => images.map((image) => image.naturalWidth));

inBrowser("lists", () => {
  test("rows have thumbnails, also offline, and none where the picture fails", async () => {
    const { open, subscribe, site, stop } = await testApp();
    const pictured = (title, url) => item(title, { body: `<p>${title}</p><img src="${url}">` });
    await subscribe("/feed", [
      pictured("Peas", site.set("/pea.png", PICTURE)),
      pictured("Kale", site.url("/none.png")),
      "Beans",
    ]);
    const page = await open("/unread");
    await eventually(() => thumbnails(page)).toEqual([1]);
    await readyForOffline(page, { entries: 3, pictures: 1 });
    await stop();
    await page.reload();
    await sees(page, "Offline");
    await eventually(() => thumbnails(page)).toEqual([1]);
  });

  test("a folder's cards stand side by side, give way to an entry, and are remembered for every device", async () => {
    const { open, subscribe, reader } = await testApp();
    const feed = await subscribe("/a", many(200), { folder: "Comics" });
    await subscribe("/b", [], { folder: "Comics/Daily" });
    const page = await open("/folder?name=Comics");
    await button(page, "Show as cards").click();
    await page.locator(".cards .entry").first().waitFor();
    const boxOf = (index) => page.locator(".entry").nth(index).boundingBox();
    await eventually(async () => (await boxOf(1)).y).toBe((await boxOf(0)).y);
    expect((await rows(page)).length).toBeLessThan(40);
    await expectAccessible(page);
    await pressFor(page, "j", "Entry 0");
    expect(await page.locator(".list").isVisible()).toBe(false);
    await button(page, "Back").first().click();
    await page.locator(".list").waitFor();

    expect(await reader.feeds()).toMatchObject([{ cards: true }, { cards: true }]);
    await reader.edit(feed.id, { cards: false });
    await page.goto(`/feed/${feed.id}`);
    await page.locator(".reading:not(.cards) .entry").first().waitFor();
  });

  test("with that setting, entries that were seen and scrolled past are read, but not one that was kept unread", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", many(40));
    const page = await open("/unread");
    const scrollTo = (row) =>
      page.locator(".list .scroll").evaluate(async (box, row) => {
        box.scrollTop = row * box.querySelector("li").offsetHeight + 20;
        await new Promise((resolve) => box.addEventListener("scroll", resolve));
      }, row);
    await eventually(() => rows(page)).toContain("Entry 0");
    await scrollTo(5);
    await link(page, "Settings").click();
    await page.getByLabel("Mark entries read as I scroll").check();
    await link(page, "Unread 40").click();
    await eventually(() => rows(page)).toContain("Entry 0");
    await pressFor(page, "j", "Entry 0");
    await page.keyboard.press("m");
    await scrollTo(3);
    await eventually(() => titles(reader, { unread: false })).toEqual(["Entry 1", "Entry 2"]);
    // A jump passes entries that were never in view.
    await scrollTo(37);
    await scrollTo(40);
    await eventually(() => titles(reader, { unread: false })).toContain("Entry 39");
    expect(await titles(reader, { unread: true })).toEqual(expect.arrayContaining(["Entry 0", "Entry 15", "Entry 36"]));
    expect(await unreadRows(page)).not.toContain("Entry 38");
  });

  test("a search counts its results, offers what was meant, opens at the match, and is removed only when asked", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", [item("Peas", { body: `${long}<p>Mind the slugs.</p>${long}` }), ...many(70)], {
      folder: "News/World",
    });
    await reader.queries.add({ query: "slugs", name: "Pests" });
    const page = await open("/search?q=folder: World");
    await link(page, "Search for folder:World").click();
    await sees(page, "71 entries found");
    await link(page, "Pests").click();
    await sees(page, "1 entry found");
    await pressFor(page, "j", "Peas");
    await eventually(async () => (await page.locator(".prose mark").boundingBox()).y).toBeLessThan(700);
    await button(page, "Remove this saved search").click();
    expect(await reader.queries.list()).toHaveLength(1);
    await button(page, "Remove").click();
    await button(page, "Save this search").waitFor();
    expect(await reader.queries.list()).toEqual([]);
  });

  test("the keys still read after a click on a button or the speed menu, and Space presses what Tab has reached", async () => {
    const { open, subscribe, site } = await testApp();
    const extra = `<enclosure url="${site.set("/1.wav", recording)}" type="audio/wav"/>`;
    await subscribe("/feed", [item("Episode", { body: long, extra }), "Peas"]);
    const page = await open("/all");
    await eventually(() => rows(page)).toHaveLength(2);
    await pressFor(page, "j", "Episode");
    await button(page, "Play").click();
    await button(page, "Star").click();
    await page.keyboard.press("Space");
    expect(await scrolled(page)).toBeGreaterThan(300);
    expect(await button(page, "Star").getAttribute("aria-pressed")).toBe("true");
    await button(page, "Keep unread").focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    await eventually(() => button(page, "Star").getAttribute("aria-pressed")).toBe("false");
    await page.getByLabel("Speed").focus();
    await page.keyboard.press("j");
    await eventually(() => openTitle(page)).toBe("Peas");
  });
});
