import { expect, test } from "vitest";
import { item, rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import {
  button,
  dated,
  eventually,
  expectAccessible,
  inBrowser,
  link,
  many,
  openTitle,
  PHONE,
  pressFor,
  recording,
  rows,
  sees,
  testApp,
  unreadRows,
} from "./browser.js";

const long = "<p>A line of the text.</p>".repeat(40);
const scrolled = (page, selector) => page.locator(selector).evaluate((box) => box.scrollTop);

inBrowser("reading", () => {
  test("the keys move, mark, star, page and open the original", async () => {
    const { open, subscribe, reader, site } = await testApp();
    await subscribe("/feed", [
      "Peas",
      item("Beans", { body: long, url: site.set("/beans", "Beans") }),
      "Kale",
      "Leeks",
    ]);
    const page = await open("/unread");
    await eventually(() => rows(page)).toHaveLength(4);
    await pressFor(page, "j", "Peas");
    await page.keyboard.press("m");
    await pressFor(page, "j", "Beans");
    await page.keyboard.press("s");
    const [original] = await Promise.all([page.context().waitForEvent("page"), page.keyboard.press("v")]);
    await original.waitForURL(site.url("/beans"));
    await original.close();
    await pressFor(page, "j", "Kale");
    await pressFor(page, "k", "Beans");

    await pressFor(page, "Space", "Beans");
    expect(await scrolled(page, "#article")).toBeGreaterThan(300);
    await page.locator("#article").evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await pressFor(page, "Space", "Leeks");

    expect(await rows(page)).toEqual(["Peas", "Beans", "Kale", "Leeks"]);
    expect(await unreadRows(page)).toEqual(["Peas"]);
    await link(page, "Unread 1").waitFor();
    await eventually(() => titles(reader, { unread: true })).toEqual(["Peas"]);
    await page.keyboard.press("?");
    await sees(page.getByRole("dialog"), "Star or unstar");
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await page.keyboard.type("gs");
    await eventually(() => rows(page)).toEqual(["Beans"]);
  });

  test("search marks what it found, whatever its case and accents, and has an address", async () => {
    const { open, subscribe } = await testApp();
    await subscribe("/feed", [
      item("Café notes", { body: "<p>A CAFE by the <b>tidal</b> flat.</p><p>No cafeteria.</p>" }),
      "Peas",
    ]);
    const page = await open("/unread");
    await eventually(() => rows(page)).toHaveLength(2);
    await page.keyboard.press("/");
    await page.getByRole("searchbox").waitFor();
    await page.keyboard.type('cafe "tidal flat"\n');
    await eventually(() => rows(page)).toEqual(["Café notes"]);
    expect(await page.locator(".entry mark").allTextContents()).toEqual(["Café", "CAFE", "tidal flat"]);
    await pressFor(page, "j", "Café notes");
    await page.reload();
    await eventually(() => page.locator(".prose mark").allTextContents()).toEqual(["CAFE", "tidal", " flat"]);
    await page.getByRole("searchbox").fill("turnip");
    await page.keyboard.press("Enter");
    await sees(page, "Nothing found");
  });

  test("new entries move nothing, and mark all read spares them and can be undone", async () => {
    const { open, subscribe, reader, site } = await testApp();
    const old = [item("Peas", { body: long }), "Beans", "Kale"];
    await subscribe("/feed", old);
    const page = await open("/unread");
    await eventually(() => rows(page)).toHaveLength(3);
    await pressFor(page, "j", "Peas");
    await page.locator("#article").evaluate((box) => box.scrollTo(0, 400));

    site.set("/feed", rss([item("Fresh"), ...dated(old)]));
    await reader.refresh({ all: true });
    await button(page, "1 new entry").waitFor();
    expect([await rows(page), await scrolled(page, "#article")]).toEqual([["Peas", "Beans", "Kale"], 400]);

    await button(page, "Mark all read").click();
    await sees(page, "2 entries marked read");
    expect([await titles(reader, { unread: true }), await unreadRows(page)]).toEqual([["Fresh"], []]);
    await button(page, "Undo").click();
    await eventually(() => unreadRows(page)).toEqual(["Beans", "Kale"]);
    await button(page, "1 new entry").click();
    await eventually(() => rows(page)).toEqual(["Fresh", "Beans", "Kale"]);
    expect([await openTitle(page), await scrolled(page, "#article")]).toEqual(["Peas", 400]);
  });

  test("a mark made on another device shows without a reload", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", ["Peas", "Beans"]);
    const page = await open("/unread");
    await eventually(() => unreadRows(page)).toHaveLength(2);
    await reader.mark("read", (await reader.entryIds({ limit: 1 })).items);
    await link(page, "Unread 1").waitFor();
    await eventually(() => unreadRows(page)).toEqual(["Beans"]);
  });

  test("on a phone, back leads from the article to the list as it was left, and then to the feeds", async () => {
    const { open, subscribe } = await testApp();
    await subscribe("/feed", many(40), { folder: "Home/Garden & more" });
    const page = await open("/", PHONE);
    await link(page, "Garden & more 40").click();
    await eventually(() => rows(page)).toContain("Entry 0");
    await page.locator(".list .scroll").evaluate((box) => box.scrollTo(0, 2000));
    await page.getByText("Entry 22", { exact: true }).click();
    await button(page, "Next entry").click();
    await eventually(() => openTitle(page)).toBe("Entry 23");
    expect(await page.locator(".list").isVisible()).toBe(false);
    const deepLink = page.url();
    await page.goBack();
    await page.locator(".list").waitFor();
    expect(await scrolled(page, ".list .scroll")).toBe(2000);
    await button(page, "Back").click();
    await link(page, "Home 38").waitFor();

    const other = await open(deepLink, PHONE);
    await eventually(() => openTitle(other)).toBe("Entry 23");
    await button(other, "Back").click();
    await other.getByRole("heading", { name: "Home / Garden & more" }).waitFor();
  });

  test("a long list is paged to its end, with few rows in the document", async () => {
    const { open, subscribe } = await testApp();
    await subscribe("/feed", many(1200));
    const page = await open("/all");
    await eventually(async () => {
      await page.locator(".list .scroll").evaluate((box) => box.scrollTo(0, box.scrollHeight));
      return (await rows(page)).at(-1);
    }).toBe("Entry 1199");
    expect((await rows(page)).length).toBeLessThan(30);
    expect(await page.locator(".entries li").last().getAttribute("aria-posinset")).toBe("1200");
  });

  test("an untitled entry shows its text, right-to-left text runs that way, and markup in a title stays text", async () => {
    const { open, subscribe } = await testApp();
    await subscribe("/feed", [
      item("מאמר על ציפורים", { body: "<p>שלום עולם</p>" }),
      item("note", { title: null }),
      item("tag", { title: "a <blink> b" }),
    ]);
    const page = await open("/unread");
    await eventually(() => rows(page)).toEqual(["מאמר על ציפורים", "The text of note.", "a <blink> b"]);
    await pressFor(page, "j", "מאמר על ציפורים");
    for (const part of [".entry .words", ".story h2", ".prose"]) {
      expect(
        await page
          .locator(part)
          .first()
          .evaluate((element) => getComputedStyle(element).direction),
      ).toBe("rtl");
    }
  });

  test("a video's site hears nothing before a click", async () => {
    const { open, subscribe, site } = await testApp();
    await subscribe("/feed", [
      item("Embedded", {
        extra: `<enclosure url="${site.url("/film.mp4")}" type="video/mp4"/>`,
        body: '<iframe src="https://player.vimeo.com/video/123?h=ab"></iframe><iframe src="https://maps.example/1"></iframe>',
      }),
      item("Channel", { url: "https://www.youtube.com/watch?v=abcdefghijk" }),
    ]);
    const page = await open("/unread");
    const asked = [];
    await page.context().route(/^https:/, (route) => {
      asked.push(route.request().url());
      return route.fulfill({ contentType: "text/html", body: "A player" });
    });
    await eventually(() => rows(page)).toHaveLength(2);
    await pressFor(page, "j", "Embedded");
    await link(page, "https://maps.example/1").waitFor();
    await page.locator("video").waitFor();
    expect([...asked, ...site.requests.filter(({ path }) => path === "/film.mp4")]).toEqual([]);
    await button(page, "Play video from Vimeo").click();
    await eventually(() => asked).toEqual(["https://player.vimeo.com/video/123?autoplay=1&dnt=1&h=ab"]);
    await button(page, "Next entry").click();
    await button(page, "Play video from YouTube").click();
    await eventually(() => asked.slice(1)).toEqual(["https://www.youtube-nocookie.com/embed/abcdefghijk?autoplay=1"]);
  });

  test("marking all read can be undone in full, also when its answer is lost", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", many(200));
    const page = await open("/unread", { serviceWorkers: "block" });
    await sees(page, "200 unread");
    await page.route("**/mark-all-read", (route) => route.fetch().then(() => route.abort()));
    await button(page, "Mark all read").click();
    await sees(page, "perhaps the rest");
    expect(await reader.countEntries({ unread: true })).toBe(0);
    await button(page, "Undo").click();
    await eventually(() => reader.countEntries({ unread: true })).toBe(200);
  });

  test("after an entry is closed, the keys go on from it", async () => {
    const { open, subscribe } = await testApp();
    await subscribe("/feed", many(3));
    const page = await open("/all");
    await eventually(() => rows(page)).toHaveLength(3);
    for (const title of many(2)) await pressFor(page, "j", title);
    await page.keyboard.press("Escape");
    await eventually(() => openTitle(page)).toBe("");
    await pressFor(page, "j", "Entry 2");
  });

  test("a podcast plays on while other entries are read, and resumes on another device", async () => {
    const { open, subscribe, site, reader } = await testApp();
    await subscribe("/feed", [
      item("Episode", { extra: `<enclosure url="${site.set("/1.wav", recording)}" type="audio/wav"/>` }),
      "Peas",
    ]);
    const page = await open("/all");
    await eventually(() => rows(page)).toHaveLength(2);
    await pressFor(page, "j", "Episode");
    const address = page.url();
    await button(page, "Play").click();
    await button(page, "Pause").click();
    await page.getByRole("button", { name: /^(Play|Resume at .*)$/ }).click();
    await button(page, "Pause").waitFor();
    await pressFor(page, "j", "Peas");
    await eventually(() => page.locator("audio").evaluate((audio) => audio.currentTime)).toBeGreaterThan(0);
    await page.locator("audio").evaluate((audio) => {
      audio.pause();
      audio.currentTime = 42;
    });
    const id = Number(new URL(address).searchParams.get("entry"));
    await eventually(async () => (await reader.entry(id)).position).toBe(42);
    const other = await open(address);
    await button(other, "Resume at 0:42").click();
    await eventually(() => other.locator("audio").evaluate((audio) => audio.readyState)).toBeGreaterThan(0);
    expect(await other.locator("audio").evaluate((audio) => audio.currentTime)).toBeGreaterThanOrEqual(42);

    await other.close();
    await reader.setPosition(id, 55);
    await pressFor(page, "k", "Episode");
    await button(page, "Resume at 0:55").waitFor();
  });
});
