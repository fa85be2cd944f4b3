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
    const { open, stranger, subscribe, reader, site } = await testApp();
    await subscribe("/free", ["Peas"], { title: "Free" });
    await subscribe("/paid", ["Truffles"], { title: "Paid" });
    await reader.mark("starred", (await reader.entryIds()).items);
    const page = await open("/published");
    await start(page, "Picks", "My stars");
    await sees(page, "0 of 2 feeds");
    await link(page, "Choose them").click();
    await link(page.getByRole("main"), "Free").click();
    await page.getByRole("checkbox", { name: "Shareable" }).check();
    await button(page, "Save").click();
    await sees(page, "Saved");
    await page.goto("/published/picks");
    await eventually(() => page.locator("summary .name").allTextContents()).toEqual(["Peas"]);
    await sees(page, "as it is at a private address");
    expect((await stranger.get("/feeds/picks.atom")).body).toMatch(/^(?!.*(Truffles|text of)).*Peas/s);
    await link(page.getByRole("main"), "Free").click();
    await page.getByRole("checkbox", { name: "Its address is public" }).check();
    await button(page, "Save").click();
    await sees(page, "shared whole");
    await page.goto("/published/picks");
    await page.locator("summary", { hasText: "Peas" }).click();
    await sees(page.getByRole("region", { name: "Preview" }), "The text of Peas.");
    await expectAccessible(page);

    await button(page, "Move…").click();
    await field(page, "New address").fill(site.url("/picks.xml"));
    await button(page, "Check").click();
    await sees(page, "HTTP 404");
    site.set("/picks.xml", (await stranger.get("/feeds/picks.atom")).body);
    await button(page, "Check").click();
    await button(page, "Move").click();
    await sees(page, "Moved to");
    expect((await stranger.get("/feeds/picks.atom")).headers.get("location")).toBe(site.url("/picks.xml"));
    await confirm(page, "Undo move");
    expect((await stranger.get("/feeds/picks.atom")).status).toBe(200);
  });

  test("a feed's page says how many posts the feed leaves out", async () => {
    const { open, reader } = await testApp();
    await reader.publications.create({ name: "notes", title: "Notes", authority: "example.org" });
    for (let n = 0; n < 11; n++) await reader.publications.post("notes", { title: `${n}`, html: "a".repeat(420_000) });
    await sees(await open("/published/notes"), "The feed leaves out 2 of these.");
  });

  test("a draft outlasts the page and the session, and a post whose answer is lost is published once", async () => {
    const { open, reader, signIn } = await testApp();
    await reader.publications.create({
      name: "notes",
      title: "Notes",
      authority: "example.org",
      deleteAfter: 86_400_000,
    });
    const page = await open("/published/notes");
    await sees(page, "1 day after it finishes");
    const text = "Close it with </div>, not <script>.\n\nThat is all.";
    await field(page, "Post’s title").fill("Tags");
    await field(page, "Text").fill(text);
    await page.context().clearCookies();
    await page.reload();
    await button(page, "Sign in").waitFor();
    await page.context().addCookies([(await signIn()).cookie]);
    await page.reload();
    await button(page, "Preview").click();
    await sees(page.getByRole("region", { name: "Preview" }), "Close it with </div>, not <script>.");

    const loseAnswer = (route) => route.fetch().then(() => route.abort());
    await page.route("**/notes/posts", loseAnswer, { times: 1 });
    await button(page, "Post").click();
    await page.getByRole("alert").first().waitFor();
    await button(page, "Post").click();
    await button(page, "Edit…").click();
    expect((await reader.publications.posts("notes")).items).toHaveLength(1);
    expect(await field(page.getByRole("dialog"), "Text").inputValue()).toBe(text);
    expect(await field(page.getByRole("main"), "Text").inputValue()).toBe("");
  });
});
