import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { atom, item, rss } from "../support/feed-server.js";
import { MINIFLUX_KEY, minifluxServer, newsboatCache } from "../support/other-readers.js";
import { titles } from "../support/reader.js";
import { button, eventually, field, inBrowser, link, rows, sees, testApp } from "./browser.js";

function history(site) {
  const entries = [
    item("Peas", { read: true, starred: true, date: "2026-01-01" }),
    item("Beans", { date: "2026-01-02" }),
  ];
  return [{ url: site.set("/feed", rss(entries)), title: "Garden Notes", folder: "Home", entries }];
}

inBrowser("coming and leaving", () => {
  test("another reader's file brings its marks along", async () => {
    const { open, site } = await testApp();
    const page = await open("/");
    await page.locator("[type=file]").setInputFiles(newsboatCache(history(site)));
    await sees(page, "Imported 1 feed");
    await sees(page, "2 entries came along: 1 unread");
    await link(page, "Start reading").click();
    await eventually(() => rows(page)).toEqual(["Beans"]);
  });

  test("the report tells a held feed from a failing one, says where a repeated one went, and outlives a reload", async () => {
    const { open, site, reader } = await testApp();
    const line = (path) => `<outline text="${path}" xmlUrl="${site.set(path, atom(["Peas"], { id: path }))}"/>`;
    const body = `<outline text="Home">${line("/a")}${line("/b")}</outline><outline text="Work">${line("/a")}</outline>`;
    const page = await open("/");
    const buffer = Buffer.from(`<opml><body>${body}</body></opml>`);
    await page.locator("[type=file]").setInputFiles({ name: "a.opml", mimeType: "text/xml", buffer });
    await sees(page, "Imported 2 feeds");
    site.set("/b", atom(["Cars"], { id: "urn:sold", title: "Cars" }));
    await reader.refresh({ all: true });
    await page.reload();
    await sees(page, "You follow it once, in “Home”, not in “Work”.");
    const figures = () => page.locator(".figures div").allTextContents();
    await eventually(figures).toEqual(["Healthy1", "Moved0", "Failing0", "Dead0", "Held1"]);
    expect(await page.getByText("already had").count()).toBe(0);
  });

  test("an import with no network says so", async () => {
    const page = await (await testApp()).open("/");
    const buffer = Buffer.from(["a", "b", "c", "d"].map((name) => `https://${name}.test/feed\n`).join(""));
    await page.locator("[type=file]").setInputFiles({ name: "urls", mimeType: "text/plain", buffer });
    await sees(page, "4 feeds will be checked later. The network seems to be down");
    await page.reload();
    await sees(page, "4 feeds will be checked later. The network seems to be down");
  });

  test("a running Miniflux is imported, once the key is right", async () => {
    const { open, site } = await testApp();
    const miniflux = await minifluxServer(history(site));
    const page = await open("/settings/data");
    await page.getByText("From a running Miniflux").click();
    await field(page, "Miniflux’s address").fill(miniflux.origin);
    await field(page, "API key").fill("wrong");
    await button(page, "Import from Miniflux").click();
    await sees(page.getByRole("alert"), "API key");
    await field(page, "API key").fill(MINIFLUX_KEY);
    await button(page, "Import from Miniflux").click();
    await sees(page, "2 entries came along: 1 unread, 1 starred.");
    await link(page, "Starred").click();
    await eventually(() => rows(page)).toEqual(["Peas"]);
  });

  test("the downloads hold the subscriptions, and all that another Godwit needs", async () => {
    const { open, subscribe, reader, site } = await testApp();
    await subscribe("/feed", ["Peas", "Beans"]);
    await reader.mark("starred", (await reader.entryIds({ limit: 1 })).items);
    const page = await open("/settings/data");
    const download = async (name) =>
      (await Promise.all([page.waitForEvent("download"), link(page, name).click()]))[0].path();
    expect(readFileSync(await download("Download OPML"), "utf8")).toContain(site.url("/feed"));

    const other = await testApp();
    const there = await other.open("/");
    await there.locator("[type=file]").setInputFiles(await download("Download all"));
    await sees(there, "2 entries came along");
    expect(await titles(other.reader, { starred: true })).toEqual(["Peas"]);
  });
});
