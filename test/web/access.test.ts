import { expect, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { button, eventually, expectAccessible, field, inBrowser, rows, sees, testApp } from "./browser.js";

const guarded = (answer) => (request) =>
  request.headers.authorization === `Basic ${btoa("ann:2024#Secret")}`
    ? answer
    : { status: 401, headers: { "www-authenticate": "Basic" } };

function protectedPage(site) {
  const links = ["Free", "Paid"].map(
    (title) =>
      `<link rel="alternate" type="application/rss+xml" title="${title}" href="${site.set(`/${title}`, guarded(rss([title])))}">`,
  );
  return site.set("/", guarded({ headers: { "content-type": "text/html" }, body: `<html>${links.join("")}</html>` }));
}

inBrowser("a feed's login and headers", () => {
  test("a site that wants a login opens its fields, which go with the feed that is chosen", async () => {
    const { open, site, reader } = await testApp();
    const page = await open("/add");
    await field(page, "Address").fill(protectedPage(site));
    await button(page, "Subscribe").click();
    await field(page, "Login name").fill("ann");
    await field(page, "Password").fill("2024#Secret");
    await field(page, "Cookie").fill("Cookie: id=7");
    await field(page, "Other headers").fill("X-Token: a:b\n");
    await button(page, "Subscribe").click();
    await page.getByLabel("Paid").check();
    await button(page, "Subscribe").click();
    await eventually(() => rows(page)).toEqual(["Paid"]);
    expect(site.requests.find(({ path }) => path === "/Paid").headers).toMatchObject({
      cookie: "id=7",
      "x-token": "a:b",
    });
    expect(await reader.feeds()).toMatchObject([{ login: "ann" }]);
  });

  test("a password in a page's address goes with the feed that is chosen", async () => {
    const { open, site } = await testApp();
    const page = await open("/add");
    await field(page, "Address").fill(protectedPage(site).replace("//", "//ann:2024%23Secret@"));
    await button(page, "Subscribe").click();
    await page.getByLabel("Paid").check();
    await button(page, "Subscribe").click();
    await eventually(() => rows(page)).toEqual(["Paid"]);
  });

  test("a feed's page takes them when the feed is refused, shows only their names, and removes each", async () => {
    const { open, site, reader, subscribe } = await testApp();
    const feed = await subscribe("/feed", ["Peas"]);
    site.set("/feed", guarded(rss(["Beans", "Peas"])));
    await reader.refresh({ all: true });
    const page = await open(`/subscriptions/${feed.id}`);
    await field(page, "Login name").fill("ann");
    await field(page, "Password").fill("2024#Secret");
    await field(page, "User-Agent").fill("Secret/1");
    await expectAccessible(page);
    await button(page, "Use these").click();
    await sees(page, "1 new entry");
    expect(await field(page, "User-Agent").inputValue()).toBe("");
    expect(await page.content()).not.toContain("Secret");
    for (const name of [/Remove Login/, /Remove User-Agent/i]) {
      await button(page, name).click();
      await button(page, "Remove").click();
      await page.getByRole("dialog").waitFor({ state: "hidden" });
    }
    await eventually(() => reader.feed(feed.id)).toMatchObject({ login: null, headers: [] });

    await field(page, "Address").fill((await subscribe("/other", [])).url);
    await button(page, "Save").click();
    await sees(page.getByRole("alert"), /already/);
  });
});
