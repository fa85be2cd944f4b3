import { expect, test } from "vitest";
import { item, rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import {
  button,
  dated,
  eventually,
  inBrowser,
  link,
  many,
  onDevice,
  openTitle,
  PICTURE,
  pressFor,
  readyForOffline,
  recording,
  rows,
  SILENCE,
  sees,
  stored,
  testApp,
  unreadRows,
} from "./browser.js";

async function withEpisode(answer) {
  const app = await testApp();
  const extra = `<enclosure url="${app.site.set("/1.wav", answer)}" type="audio/wav"/>`;
  await app.subscribe("/feed", ["Peas", item("Episode", { extra })]);
  const id = (await app.reader.entryIds()).items[1];
  return { ...app, id, position: async () => (await app.reader.entry(id)).position };
}

const played = (page) => page.locator("audio").evaluate((audio) => audio.currentTime);
const skipTo = (page, seconds) =>
  page.locator("audio").evaluate((audio, currentTime) => void Object.assign(audio, { currentTime }), seconds);

inBrowser("a second device, a second tap and a bad line", () => {
  test("an episode goes on from the newest place of any device, and is unread until it is finished", async () => {
    const { open, reader, id, position } = await withEpisode(recording);
    const page = await open("/unread", { serviceWorkers: "block" });
    await eventually(() => rows(page)).toHaveLength(2);
    // A device that hears of no change must ask before it saves.
    await page.route("**/entries/changes?*", (route) => route.fulfill({ json: { items: [], cursor: 0, more: false } }));
    await pressFor(page, "j", "Peas");
    await pressFor(page, "j", "Episode");
    await reader.setPosition(id, 10);
    await button(page, "Play").click();
    await eventually(() => played(page)).toBeGreaterThanOrEqual(10);
    expect(await played(page)).toBeLessThan(20);
    await button(page, "Pause").click();
    await skipTo(page, 20);
    await eventually(position).toBe(20);
    await eventually(() => titles(reader, { unread: true })).toEqual(["Episode"]);

    await page.unrouteAll();
    await reader.setPosition(id, 45);
    await button(page, "Resume at 0:45").click();
    await button(page, "Pause").click();
    expect(await played(page)).toBeGreaterThanOrEqual(45);
    await pressFor(page, "k", "Peas");
    await pressFor(page, "j", "Episode");
    expect(await unreadRows(page)).toEqual(["Episode"]);
    await skipTo(page, 59);
    await eventually(() => reader.entry(id)).toMatchObject({ position: 0, read: true });
  });

  test("a site that ignores Range does not cost the saved place", async () => {
    const { open, reader, id, position } = await withEpisode({
      headers: { "content-type": "audio/wav" },
      body: SILENCE,
    });
    await reader.setPosition(id, 45);
    const page = await open(`/all?entry=${id}`);
    await button(page, "Resume at 0:45").click();
    await eventually(() => played(page)).toBeGreaterThan(1);
    // Some browsers can skip within what they have fetched.
    if ((await played(page)) < 45) await sees(page, "doesn’t allow skipping to 0:45");
    await button(page, "Close the player").click();
    await page.keyboard.press("s");
    await eventually(() => titles(reader, { starred: true })).toEqual(["Episode"]);
    expect(await position()).toBeGreaterThanOrEqual(45);
  });

  test("marks that are shown survive a reload, though the device's database is busy", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", many(12));
    const page = await open("/unread");
    await readyForOffline(page, { entries: 12 });
    await page.evaluate(() => {
      indexedDB.open("godwit").onsuccess = ({ target: { result: db } }) => {
        const store = db.transaction([...db.objectStoreNames], "readwrite").objectStore("state");
        const spin = () => store.count().addEventListener("success", spin);
        spin();
      };
    });
    await page.keyboard.type("jjjsjjjjjjj");
    await eventually(() => unreadRows(page)).toEqual(["Entry 10", "Entry 11"]);
    expect(await reader.countEntries({ unread: true })).toBeGreaterThan(2);
    await page.reload();
    await eventually(() => titles(reader, { unread: true })).toEqual(["Entry 10", "Entry 11"]);
    expect(await titles(reader, { starred: true })).toEqual(["Entry 2"]);
  });

  test("marking all read twice can be undone, with no server and from another view, which says so", async () => {
    const { open, subscribe, reader, stop, restart } = await testApp();
    await subscribe("/feed", many(100));
    const page = await open("/unread");
    await eventually(() => rows(page)).toContain("Entry 0");
    await button(page, "Mark all read").dblclick();
    await sees(page, "100 entries marked read");
    await Promise.all([page.waitForResponse(/mark-all-read/), button(page, "Mark all read").click()]);
    await link(page, "Starred").click();
    await button(page, "Undo").waitFor();
    await readyForOffline(page, {});
    await stop();
    await page.keyboard.press("z");
    await sees(page, "100 entries in Unread are unread again");
    await page.reload();
    await restart();
    await eventually(() => reader.countEntries({ unread: true })).toBe(100);
  });

  test("an entry that was kept unread stays so over a reload, until it is opened again", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", ["Peas", "Beans"]);
    const page = await open("/all");
    await eventually(() => rows(page)).toHaveLength(2);
    await pressFor(page, "j", "Peas");
    await page.keyboard.press("m");
    await page.reload();
    await sees(page.locator(".prose"), "The text of Peas.");
    await eventually(() => rows(page)).toHaveLength(2);
    await pressFor(page, "j", "Beans");
    await eventually(() => titles(reader, { unread: true })).toEqual(["Peas"]);
    await pressFor(page, "k", "Peas");
    await eventually(() => titles(reader, { unread: true })).toEqual([]);
  });

  test("what is starred, kept unread or fetched is on the device, with its pictures", async () => {
    const { open, subscribe, site, reader, stop } = await testApp();
    const text = "<p>A long story, with clauses, about the harvest and the weather.</p>".repeat(20);
    const body = `<article>${text}<img src="${site.set("/pea.png", PICTURE)}" alt="A pea"></article>`;
    await subscribe("/feed", [
      item("Peas", { url: site.set("/peas", { headers: { "content-type": "text/html" }, body }) }),
      "Beans",
      "Kale",
    ]);
    await reader.markAllRead();
    const page = await open("/all");
    await eventually(() => rows(page)).toHaveLength(3);
    await pressFor(page, "j", "Peas");
    await page.keyboard.type("sw");
    await sees(page.locator(".prose"), "A long story");
    await pressFor(page, "j", "Beans");
    await page.keyboard.press("m");
    await readyForOffline(page, { entries: 2, pictures: 1 });
    await stop();
    await page.goto("/all");
    await eventually(() => rows(page)).toEqual(["Peas", "Beans"]);
    await pressFor(page, "j", "Peas");
    await eventually(() => page.getByAltText("A pea").evaluate((image) => image.naturalWidth)).toBe(1);
  });

  test("another device's star and a publisher's edit show, also on a device that was offline", async () => {
    const { open, subscribe, site, reader, stop, restart } = await testApp();
    await subscribe("/feed", ["Peas", "Beans"]);
    const [peas] = (await reader.entryIds()).items;
    const page = await open(`/all?entry=${peas}`);
    await readyForOffline(page, { entries: 1 });
    await reader.mark("starred", [peas]);
    await link(page, /Peas.*Starred/).waitFor();

    await stop();
    await sees(page, "Offline");
    const edit = (name) => item(name, { title: `Broad ${name}`, body: `The text of ${name}. Mind the slugs.` });
    site.set("/feed", rss(dated([edit("Peas"), edit("Beans")])));
    await reader.refresh({ all: true });
    await restart();
    await page.evaluate(() => dispatchEvent(new Event("online")));
    await eventually(() => rows(page)).toEqual(["Broad Peas", "Broad Beans"]);
    await eventually(() => openTitle(page)).toBe("Broad Peas");
    await eventually(() => stored(page).then(({ bodies }) => bodies.sort())).toEqual(["Broad Beans", "Broad Peas"]);
  });

  test("offline, a list says how many of its unread entries are on the device", async () => {
    const { open, subscribe, stop } = await testApp();
    await subscribe("/feed", many(503), { folder: "Home" });
    const page = await open("/settings");
    await page.getByLabel("Keep on this device").selectOption("small");
    await sees(page, "Kept now: 500 entries");
    await link(page, "Home 503").click();
    await sees(page, /^503 unread$/);
    await stop();
    await sees(page, "500 of 503 unread on this device");
    await pressFor(page, "j", "Entry 0");
    await sees(page, "499 of 502 unread on this device");
  });

  test("the unsent marks of the release before are still sent", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe("/feed", ["Peas"]);
    const page = await open("/icon.svg");
    await page.evaluate(
      (ids) =>
        new Promise((resolve) => {
          const request = indexedDB.open("godwit", 1);
          request.onupgradeneeded = () => {
            const db = request.result;
            db.createObjectStore("state");
            for (const name of ["entries", "bodies"]) db.createObjectStore(name, { keyPath: "id" });
            db.createObjectStore("outbox", { autoIncrement: true }).add({
              flag: "starred",
              on: true,
              ids,
              at: Date.now(),
            });
          };
          request.onsuccess = () => resolve(request.result.close());
        }),
      (await reader.entryIds()).items,
    );
    await page.goto("/unread");
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await pressFor(page, "j", "Peas");
    await eventually(() => titles(reader, { starred: true, unread: false })).toEqual(["Peas"]);
    await eventually(() => onDevice(page)).toMatchObject({ outbox: 0 });
  });
});
