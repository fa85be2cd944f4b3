import { expect, test } from "vitest";
import { button, eventually, expectAccessible, field, inBrowser, link, sees, testApp } from "./browser.js";

async function start(page, title, holds = "My own posts") {
  await field(page, "Title").fill(title);
  await field(page, "It holds").selectOption(holds);
  await field(page, "Your domain or e-mail address").fill("example.org");
  await button(page, "Publish").click();
  await sees(page, "Permanent id");
}

async function confirm(page, action) {
  await button(page, `${action}…`).click();
  await button(page, action).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

inBrowser("publishing", () => {
  test("a story's feed is started, posted to, corrected, finished and deleted", async () => {
    const { open, stranger } = await testApp();
    const served = async () => JSON.parse(await (await stranger.request("GET", "/feeds/storm-desiree.json")).text());
    const page = await open("/published");
    await start(page, "Storm Désirée");
    await field(page, "Post’s title").fill("Bridge closd");
    await field(page, "Text").fill("Wind < 90 km/h.\n\nMore soon.");
    await button(page, "Post").click();
    await button(page, "Edit…").click();
    await field(page.getByRole("dialog"), "Post’s title").fill("Bridge closed");
    await button(page.getByRole("dialog"), "Save").click();
    await sees(page.locator(".items"), "Bridge closed");
    expect((await served()).items).toMatchObject([
      { title: "Bridge closed", content_html: "<p>Wind &lt; 90 km/h.</p>\n<p>More soon.</p>" },
    ]);
    await expectAccessible(page);

    await field(page, "It finishes").selectOption("In 2 days");
    await button(page, "Save").click();
    await page.getByText("Finishes", { exact: true }).waitFor();
    await confirm(page, "Remove");
    await confirm(page, "Finish");
    expect(await served()).toMatchObject({ expired: true, items: [] });
    await confirm(page, "Delete");
    expect((await stranger.get("/feeds/storm-desiree.json")).status).toBe(410);
  });

  test("published stars take only from subscriptions marked shareable, and the feed can move", async () => {
    const { open, stranger, subscribe, reader } = await testApp();
    await subscribe("/free", ["Peas"], { title: "Free" });
    await subscribe("/paid", ["Truffles"], { title: "Paid" });
    await reader.mark("starred", (await reader.entryIds()).items);
    const page = await open("/published");
    await start(page, "Picks", "My stars");
    await sees(page, "0 of 2 feeds");
    await link(page, "Choose them").click();
    await link(page.getByRole("main"), "Free").click();
    await page.getByLabel("Shareable").check();
    await button(page, "Save").click();
    await sees(page, "Saved");
    await page.goto("/published/picks");
    await eventually(() => page.locator(".items .name").allTextContents()).toEqual(["Peas"]);
    expect((await stranger.get("/feeds/picks.atom")).body).toMatch(/^(?!.*Truffles).*Peas/s);

    await button(page, "Move…").click();
    await field(page, "New address").fill("https://example.org/picks.xml");
    await button(page, "Move").click();
    await sees(page, "Moved to");
    expect((await stranger.get("/feeds/picks.atom")).headers.get("location")).toBe("https://example.org/picks.xml");
  });
});
