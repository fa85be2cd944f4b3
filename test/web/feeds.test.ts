import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { atom, redirect, rss, xmlRedirect } from "../support/feed-server.js";
import { certificateFor } from "../support/tls.js";
import { button, eventually, expectAccessible, field, inBrowser, link, rows, sees, testApp } from "./browser.js";

async function pollFor({ reader, clock }, days) {
  for (let day = 0; day <= days; day++) {
    await reader.refresh({ all: true });
    clock.advance(DAY);
  }
}

inBrowser("feeds' health", () => {
  test.each([
    [
      "Start a new subscription",
      [
        ["/feed", "finished"],
        ["/other", "active"],
      ],
    ],
    ["It’s the same feed", [["/other", "active"]]],
    ["Stay, and pause it", [["/feed", "paused"]]],
  ])("the different-feed question shows both feeds, and takes the answer “%s”", async (answer, outcome) => {
    const { open, site, reader } = await testApp();
    await reader.subscribe(site.set("/feed", atom(["Peas"])));
    site.set("/feed", redirect(301, site.set("/other", atom(["Poker"], { id: "urn:casino", title: "Lucky Casino" }))));
    await reader.refresh({ all: true });
    const page = await open("/unread");
    await link(page, "1 notice about your feeds").click();
    await button(page, answer).waitFor();
    const [before, after] = await page.locator(".sides section").allTextContents();
    expect(before).toMatch(/Garden Notes.*\/feed.*tag:example\.org,2024:feed/);
    expect(after).toMatch(/Lucky Casino.*\/other.*urn:casino/);
    await expectAccessible(page);
    await button(page, answer).click();
    await sees(page, "Nothing needs your attention");
    expect((await reader.feeds()).map(({ url, status }) => [new URL(url).pathname, status]).sort()).toEqual(outcome);
  });

  test("a gone feed's notice appears above its entries, and resumes it", async () => {
    const { open, site, reader, subscribe } = await testApp();
    const feed = await subscribe("/feed", ["Peas"]);
    const page = await open(`/feed/${feed.id}`);
    await eventually(() => rows(page)).toEqual(["Peas"]);
    site.set("/feed", 410);
    await page.keyboard.press("r");
    await sees(page.locator(".notice"), "410");
    site.set("/feed", rss(["Back again"]));
    await button(page, "Resume").click();
    await page.locator(".notice").waitFor({ state: "detached" });
    await button(page, "1 new entry").waitFor();
    expect(await reader.feed(feed.id)).toMatchObject({ status: "active" });
  });

  test("a finished feed's notice can be dismissed, and the feed still says why it stopped", async () => {
    const { open, site, reader, subscribe } = await testApp();
    const feed = await subscribe("/feed", ["Peas"]);
    site.set("/feed", xmlRedirect());
    await reader.refresh({ all: true });
    const page = await open(`/feed/${feed.id}`);
    await sees(page.locator(".notice"), "Finished");
    await button(page, "Dismiss").click();
    await sees(page.locator(".strip"), (await reader.feed(feed.id)).stoppedBecause);
    expect(await reader.notices()).toEqual([]);
  });

  test("notices are dismissed all at once, but for the questions", async () => {
    const { open, site, reader, subscribe } = await testApp();
    await reader.subscribe(site.set("/feed", atom(["Peas"])));
    site.set("/feed", redirect(301, site.set("/other", atom(["Poker"], { id: "urn:casino", title: "Lucky Casino" }))));
    for (const path of ["/a", "/b"]) {
      await subscribe(path, [path]);
      site.set(path, 410);
    }
    await reader.refresh({ all: true });
    const page = await open("/notices");
    await button(page, "Dismiss the 2 that ask nothing").click();
    await eventually(() => page.locator(".notice").count()).toBe(1);
    expect(await reader.notices()).toMatchObject([{ kind: "different-feed" }]);
  });

  test("feeds that have stopped are resumed all at once", async () => {
    const { open, site, reader, subscribe } = await testApp();
    for (const path of ["/a", "/b"]) {
      await subscribe(path, [path]);
      site.set(path, 410);
    }
    await reader.refresh({ all: true });
    for (const path of ["/a", "/b"]) site.set(path, rss([`${path} again`]));
    const page = await open("/notices");
    await button(page, "Resume all").click();
    await sees(page, "Nothing needs your attention");
    await eventually(() => reader.feeds()).toMatchObject(Array(2).fill({ status: "active", unread: 2 }));
  });

  test("adding a feed that the user has says what that changed", async () => {
    const { open, reader, subscribe } = await testApp();
    const feed = await subscribe("/feed", ["Peas"], { folder: "Old" });
    const page = await open("/add");
    await field(page, "Address").fill(feed.url);
    await field(page, "Folder").fill("New");
    await reader.pause(feed.id);
    await button(page, "Subscribe").click();
    await sees(page, "You already follow Garden Notes. It was resumed and was moved from Old to New.");
  });

  test("a slow subscription leaves the user on the page that they went on to", async () => {
    const { open, site } = await testApp();
    const page = await open("/add");
    const url = site.set("/slow", () => page.waitForURL("**/starred").then(() => rss(["Peas"])));
    await field(page, "Address").fill(url);
    await button(page, "Subscribe").click();
    await link(page, "Starred").click();
    await sees(page, "Subscribed to Garden Notes");
    expect(page.url()).toMatch(/starred$/);
  });

  test("Manage feeds renames a folder, and says that a rule has followed", async () => {
    const { open, reader, subscribe } = await testApp();
    await subscribe("/feed", ["Peas"], { folder: "Work" });
    await reader.queries.add({ name: "Hush", query: "-folder:Work", action: "read" });
    const page = await open("/subscriptions");
    await button(page, "Rename folder…").click();
    await field(page, "Name").fill("Job / Day/");
    await button(page, "Rename").click();
    await sees(page, "Work is now Job/Day. Rewritten under Rules, to mean the same feeds: “Hush”.");
  });

  test("Bandwidth counts TLS handshakes, and lists every feed on request", async () => {
    const { open, reader, site } = await testApp();
    const secure = createServer(certificateFor("127.0.0.1", { trusted: false })).listen(0, "127.0.0.1");
    onTestFinished(() => void secure.close());
    await once(secure, "listening");
    const urls = Array.from({ length: 10 }, (_, n) => site.set(`/${n}`, rss([`${n}`])));
    urls.push(`https://127.0.0.1:${(secure.address() as AddressInfo).port}/`);
    await reader.addSubscriptions(urls.map((url) => ({ url })));
    await reader.refresh();
    const page = await open("/bandwidth");
    await sees(page, /TLS handshakes\s*1 0 resumed/);
    await button(page, "Show all 11").click();
    await eventually(() => page.locator(".page a.name").count()).toBe(11);
  });

  test("with many feeds the folders start closed, and one that is opened stays so", async () => {
    const { open, site, reader } = await testApp();
    await reader.addSubscriptions(
      Array.from({ length: 60 }, (_, n) => ({ url: site.url(`/${n}`), title: `Feed ${n}`, folder: n ? "A" : "B" })),
    );
    const page = await open("/unread");
    await button(page, "Feeds in B").click();
    await page.reload();
    await link(page, "Feed 0").waitFor();
    expect(await link(page, "Feed 1").count()).toBe(0);
  });

  test("a failing feed's notice goes when trying again works", async () => {
    const app = await testApp();
    await app.subscribe("/feed", ["Peas"]);
    app.site.set("/feed", 500);
    await pollFor(app, 4);
    const page = await app.open("/notices");
    await sees(page.locator(".notice"), "Failing");
    app.site.set("/feed", rss(["Peas"]));
    await button(page, "Try now").click();
    await sees(page, "Nothing needs your attention");
  });

  test("a missing feed's notice offers the feed that its site now names", async () => {
    const app = await testApp();
    const { site, reader } = app;
    const feed = await app.subscribe("/feed", ["Peas"]);
    const other = site.set("/other", rss(["Roses"], { title: "Flowers" }));
    site.set("/feed", 404);
    site.set("/", {
      headers: { "content-type": "text/html" },
      body: `<html><link rel="alternate" type="application/rss+xml" href="${other}"></html>`,
    });
    await pollFor(app, 8);
    const page = await app.open("/notices");
    await sees(page.locator(".notice"), "Missing");
    // The server's own poll may come first, as the edit makes the feed due.
    await page.context().route("**/api/v1/refresh", (route) => reader.refresh().then(() => route.continue()));
    await button(page, "Use this feed").click();
    await sees(page.locator(".toast"), "1 new entry");
    await eventually(() => reader.feed(feed.id)).toMatchObject({ url: other, status: "active", unread: 2 });
    await sees(page, "Nothing needs your attention");
  });

  test("feeds are filed, paused and removed in bulk, but none that the filter hides", async () => {
    const { open, reader, subscribe } = await testApp();
    for (const title of ["Garden one", "Garden two", "Kitchen"])
      await subscribe(`/${title.at(-1)}`, [title], { title });
    const states = async () =>
      (await reader.feeds()).map(({ title, folder, status }) => `${title} ${folder} ${status}`).sort();
    const page = await open("/subscriptions");
    await field(page, "Select all").check();
    await field(page, "Filter").fill("garden");
    await button(page, "Move…").click();
    await field(page, "Folder").fill("Outside");
    await button(page, "Move").click();
    await sees(page, "2 feeds changed");
    expect(await field(page, "Select all").isChecked()).toBe(false);
    await reader.pause(1);
    await field(page, "Select all").check();
    await button(page, "Pause").click();
    await sees(page, "1 feed paused; 1 already stopped");
    await eventually(states).toEqual(["Garden one Outside paused", "Garden two Outside paused", "Kitchen null active"]);

    await link(page, "Outside 2").click();
    await link(page, "About this folder").click();
    await button(page, "Rename folder…").click();
    await field(page, "Name").fill("Yard");
    await button(page, "Rename").click();
    await link(page, "Yard 2").waitFor();
    await field(page, "Select all").check();
    await button(page, "Remove…").click();
    await sees(page.getByRole("dialog"), "“Garden one” and “Garden two”");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(await states()).toHaveLength(3);
    await button(page, "Remove…").click();
    await button(page, "Remove").click();
    await eventually(states).toEqual(["Kitchen null active"]);
  });

  test("a feed's page shows its next poll, history and bandwidth, renames it and undoes a move", async () => {
    const { open, site, reader, subscribe } = await testApp();
    const feed = await subscribe("/feed", ["Peas"]);
    site.set("/feed", redirect(301, site.set("/new", rss(["Peas"]))));
    await reader.refresh({ all: true });
    const page = await open("/subscriptions");
    await field(page, "Health").selectOption("Moved");
    await sees(page, `Moved from ${feed.url}`);
    await link(page.locator(".page"), feed.title).click();
    await sees(page, (await reader.feed(feed.id)).nextPollReason);
    await page.getByRole("img", { name: /[1-9][\d.]* k?B spent/ }).waitFor();
    await button(page, "Undo this move").click();
    await eventually(() => field(page, "Address").inputValue()).toBe(site.url("/feed"));
    await field(page, "Name").fill("Allotment");
    await field(page, "Check").selectOption("Every 3 hours");
    await button(page, "Save").click();
    await link(page, "Allotment 1").waitFor();
    expect(await reader.feed(feed.id)).toMatchObject({ title: "Allotment", interval: 180, url: site.url("/feed") });
  });
});
