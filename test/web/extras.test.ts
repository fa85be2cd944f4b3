import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/duration.js";
import { atom, item, rss } from "../support/feed-server.js";
import { testHub } from "../support/hub.js";
import { titles } from "../support/reader.js";
import {
  button,
  eventually,
  expectAccessible,
  field,
  inBrowser,
  link,
  pressFor,
  readyForOffline,
  rows,
  sees,
  testApp,
} from "./browser.js";

const story = (ending) => ({
  headers: { "content-type": "text/html" },
  body: `<html><body><nav>Menu</nav><article>${"<p>The whole story goes on at length, with clauses, about sowing and weeding.</p>".repeat(15)}<p>${ending}</p></article></body></html>`,
});

inBrowser("searches, rules, whole articles, backfill and push", () => {
  test("a saved search stands in the sidebar, and its rows show the text that was found", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", [item("Peas", { body: `${"Sow early. ".repeat(80)} Mind the slugs.` }), "Beans"]);
    const page = await open("/search?q=slugs");
    await button(page, "Save this search").click();
    await field(page, "Name").fill("Pests");
    await button(page, "Save").click();
    await link(page, "Starred").click();
    await link(page, "Pests").click();
    await sees(page.locator(".entry"), /….*Mind the slugs/);
    expect(await rows(page)).toEqual(["Peas"]);
    await button(page, "Remove this saved search").click();
    await button(page, "Remove").click();
    await eventually(() => reader.queries.list()).toEqual([]);
  });

  test("a rule previews its matches, marks arrivals, and runs on old entries only when asked", async () => {
    const { open, subscribe, reader, site } = await testApp();
    await subscribe("/feed", ["Sponsored spades", "Peas"]);
    const page = await open("/rules");
    await field(page, "Query").fill("title:sponsored");
    await sees(page, "Matches 1 entry today, 1 of them unread.");
    await sees(page, "Sponsored spades");
    await expectAccessible(page);
    await button(page, "Add").click();
    await button(page, "Run now…").waitFor();
    site.set("/feed", rss(["Sponsored forks"]));
    await reader.refresh({ all: true });
    expect(await titles(reader, { unread: false })).toEqual(["Sponsored forks"]);
    await button(page, "Run now…").click();
    await button(page, "Mark them read").click();
    await sees(page, "1 entry marked read");
    await button(page, "Undo").click();
    await eventually(() => titles(reader, { unread: false })).toEqual(["Sponsored forks"]);
    await button(page, "Edit…").click();
    await field(page.getByRole("dialog"), "When a match arrives").selectOption("Star it");
    await button(page, "Save").click();
    await eventually(() => reader.queries.list()).toMatchObject([{ action: "starred" }]);
  });

  test("editing a rule saves only what was changed, in a dialog whose labels are its own", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", ["Peas"], { folder: "Work" });
    await reader.queries.add({ query: "-folder:Work", action: "read" });
    const page = await open("/rules");
    const dialog = page.getByRole("dialog");
    await button(page, "Edit…").click();
    await field(dialog, "Query").fill("-folder:Work ads");
    await button(page, "Save").click();
    await link(page, "-folder:Work ads").waitFor();
    await button(page, "Edit…").click();
    await reader.renameFolder("Work", "Job");
    await dialog.getByText("Name", { exact: true }).click();
    await page.keyboard.type("Hush");
    await button(page, "Save").click();
    await eventually(() => reader.queries.list()).toMatchObject([{ name: "Hush", query: "-folder:Job ads" }]);
  });

  test("the whole article comes on request, beside the feed's text, and is kept for offline search", async () => {
    const { open, subscribe, site, stop, reader } = await testApp();
    await subscribe("/feed", [
      item("Peas", { url: site.set("/peas", story("Harvest in June.")) }),
      item("Beans", { url: site.url("/none") }),
    ]);
    await reader.mark("starred", (await reader.entryIds()).items);
    const page = await open("/starred");
    await readyForOffline(page, { entries: 2 });
    await pressFor(page, "j", "Peas");
    await button(page, "Whole article").click();
    await sees(page.locator(".prose"), "Harvest in June.");
    await page.keyboard.press("w");
    await sees(page.locator(".prose"), "The text of Peas.");
    await pressFor(page, "j", "Beans");
    await page.keyboard.press("w");
    await sees(page.locator(".toast"), "404");
    await stop();
    await page.goto("/search?q=harvest");
    await eventually(() => rows(page)).toEqual(["Peas"]);
  });

  test("a feed's setting fetches each new entry's whole article", async () => {
    const { open, subscribe, site, reader } = await testApp();
    const feed = await subscribe("/feed", []);
    const page = await open(`/subscriptions/${feed.id}`);
    await page.getByLabel("Fetch whole articles").check();
    const selectors = { articleSelector: "article", articleOmit: ".related" };
    await field(page, "Article selector").fill(selectors.articleSelector);
    await field(page, "Parts to leave out").fill(selectors.articleOmit);
    await button(page, "Save").click();
    await eventually(() => reader.feed(feed.id)).toMatchObject({ fullText: true, ...selectors });
    site.set("/feed", rss([item("Peas", { url: site.set("/peas", story("Harvest in June.")) })]));
    await button(page, "Check now").click();
    await sees(page, "1 new entry");
    await link(page, "Entries").click();
    await page.locator(".entry").click();
    await sees(page.locator(".prose"), "Harvest in June.");
  });

  test("backfill brings older entries, as read", async () => {
    const { open, site, reader } = await testApp();
    const extra = `<link rel="prev-archive" href="${site.set("/2020", atom([item("Old", { date: "2020-01-01" })]))}"/>`;
    const feed = await reader.subscribe(site.set("/feed", atom(["New"], { extra })));
    const page = await open(`/subscriptions/${feed.id}`);
    await button(page, "Fetch older entries").click();
    await sees(page.getByRole("status"), "Added 1 entry.");
    await link(page, "Entries").click();
    await eventually(() => rows(page)).toEqual(["New"]);
    await button(page, "Hide read entries").click();
    await eventually(() => rows(page)).toEqual(["New", "Old"]);
  });

  test("a feed's page shows its push state, and a pushed entry arrives", async () => {
    const { open, site, reader, url } = await testApp({ publicUrl: "http://godwit.test" });
    const hub = await testHub(url);
    const extra = hub.links(site.url("/feed"));
    const feed = await reader.subscribe(site.set("/feed", atom(["Peas"], { extra })));
    await reader.push.sync();
    const page = await open(`/subscriptions/${feed.id}`);
    await sees(page, "On, by WebSub");
    await hub.push(atom(["Pushed"], { extra }));
    await sees(page, "last pushed just now");
    await link(page, "Unread 2").waitFor();
  });

  test("a feed's page says that its hub has failed, and between which dates entries may be missing", async () => {
    const { open, site, reader, url, clock } = await testApp({ publicUrl: "http://godwit.test" });
    const extra = (await testHub(url)).links(site.url("/feed"));
    const feed = await reader.subscribe(site.set("/feed", atom(["Peas"], { extra })));
    await reader.push.sync();
    clock.advance(5 * DAY);
    const latest = [1, 2, 3].map((hours) => item(`${hours}`, { date: clock.now().getTime() - hours * HOUR }));
    site.set("/feed", atom(latest, { extra }));
    await reader.refresh({ all: true });
    const page = await open(`/subscriptions/${feed.id}`);
    await sees(page.locator(".facts"), "the hub had not pushed");
    await sees(page.locator(".facts"), /Entries between \d+ \w+ \d{4}.* and \d+ \w+ \d{4}/);
    await sees(page.locator(".timeline"), "may be missing");
  });
});
