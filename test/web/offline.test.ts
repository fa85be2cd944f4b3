import { expect, test } from "vitest";
import { item, redirect } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import { PASSWORD } from "../support/server.js";
import {
  button,
  eventually,
  field,
  inBrowser,
  link,
  onDevice,
  PICTURE,
  pressFor,
  readyForOffline,
  rows,
  sees,
  testApp,
  unreadRows,
} from "./browser.js";

const EMPTY = { state: 0, entries: 0, bodies: 0, outbox: 0, pictures: 0 };

/** A device that has kept three entries and a picture. */
async function prepared() {
  const app = await testApp();
  const body = `<p>${"Sow early. ".repeat(60)}</p><p>Mind the slugs.</p><img src="${app.site.set("/pea.png", PICTURE)}" alt="A pea">`;
  await app.subscribe("/feed", [item("Peas", { body }), "Beans", "Kale"]);
  const page = await app.open("/unread");
  await readyForOffline(page, { entries: 3, pictures: 1 });
  return { ...app, page, ids: (await app.reader.entryIds()).items };
}

async function starOffline({ page, stop }) {
  await stop();
  await sees(page, "Offline");
  await pressFor(page, "j", "Peas");
  await page.keyboard.press("s");
  await sees(page, "2 marks to send");
}

async function signInAs(page, name) {
  await field(page, "Name").fill(name);
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Sign in").click();
}

inBrowser("offline", () => {
  test("a list that is open when the server goes is continued from the device", async () => {
    const { subscribe, open, stop } = await testApp();
    await subscribe(
      "/feed",
      Array.from({ length: 100 }, (_, index) => `Entry ${index}`),
    );
    const page = await open("/unread");
    await readyForOffline(page, { entries: 100 });
    await stop();
    await sees(page, "Offline");
    await eventually(async () => {
      await page.locator(".scroll:has(.entries)").evaluate((box) => box.scrollTo(0, box.scrollHeight));
      return (await rows(page)).at(-1);
    }).toBe("Entry 99");
  });

  test("kept entries follow their feed into a merge", async () => {
    const { subscribe, open, stop, reader, site } = await testApp();
    // Feeds merge only where most entries are shared both ways.
    const shared = ["Peas", "Leeks", "Chard"];
    const [one, other] = [await subscribe("/a", [...shared, "Beans"]), await subscribe("/b", [...shared, "Kale"])];
    const page = await open("/unread");
    await readyForOffline(page, { entries: 8 });
    site.set("/b", redirect(301, one.url));
    await reader.refresh({ all: true });
    expect(await reader.feeds()).toHaveLength(1);
    await readyForOffline(page, { entries: 5 });
    const merged = await reader.feed(other.id);
    await stop();
    await eventually(async () => {
      await page.goto(`/feed/${merged.id}`);
      await page.locator(".entry").first().waitFor();
      return (await rows(page)).sort();
    }).toEqual(["Beans", "Chard", "Kale", "Leeks", "Peas"]);
  });

  test("with the server gone the app opens, reads, searches and marks, and sends the marks later", async () => {
    const { page, stop, restart, reader } = await prepared();
    await stop();
    await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
    await page.goto("/search?q=slugs");
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await pressFor(page, "j", "Peas");
    await eventually(() => page.getByAltText("A pea").evaluate((image) => image.naturalWidth)).toBe(1);
    await page.keyboard.press("s");
    await sees(page, "2 marks to send");

    await page.goto("/unread");
    await eventually(() => rows(page)).toEqual(["Beans", "Kale"]);
    await link(page, "Unread 2").waitFor();
    await button(page, "Mark all read").click();
    await button(page, "Undo").click();
    await eventually(() => unreadRows(page)).toEqual(["Beans", "Kale"]);
    await pressFor(page, "j", "Beans");

    await restart();
    await eventually(() => titles(reader, { unread: true })).toEqual(["Kale"]);
    expect(await titles(reader, { starred: true })).toEqual(["Peas"]);
    await eventually(() => onDevice(page)).toMatchObject({ outbox: 0, entries: 2 });
  });

  test("a mark made offline does not undo a newer one from another device, though its clock is a day fast", async () => {
    const app = await prepared();
    const { page, reader, ids } = app;
    await page.clock.setSystemTime(Date.now() + 86_400_000);
    await starOffline(app);
    await page.waitForTimeout(1500);
    await reader.mark("unread", [ids[0]]);
    await app.restart();
    await eventually(() => titles(reader, { starred: true })).toEqual(["Peas"]);
    expect(await titles(reader, { unread: true })).toContain("Peas");
    await eventually(() => unreadRows(page)).toContain("Peas");
  });

  test("tabs share their marks, and those of a closed tab are still sent", async () => {
    const app = await prepared();
    const second = await app.page.context().newPage();
    await second.goto("/unread");
    await eventually(() => rows(second)).toHaveLength(3);
    await starOffline(app);
    await eventually(() => unreadRows(second)).toEqual(["Beans", "Kale"]);
    await app.page.close();
    await second.getByText("Kale", { exact: true }).click();
    await sees(second, "3 marks to send");
    await app.restart();
    await eventually(() => titles(app.reader, { unread: true })).toEqual(["Beans"]);
    expect(await titles(app.reader, { starred: true })).toEqual(["Peas"]);
  });

  test("marks that the server refuses are kept and said, and a proxy's sign-in can be reached", async () => {
    const { page, reader } = await prepared();
    const context = page.context();
    await context.route("**/entries/marks", (route) =>
      route.fulfill({ status: 403, json: { code: "cross-site", message: "Not from here." } }),
    );
    await pressFor(page, "j", "Peas");
    await sees(page, "Your marks wait on this device. Not from here.");
    await context.route("**/api/**", (route) => route.fulfill({ status: 302, headers: { location: "/elsewhere" } }));
    await link(page, "Sign in again to go online").waitFor();
    await page.reload();
    await link(page, "Sign in again to go online").click();
    await page.waitForURL("/");
    await context.unrouteAll();
    await eventually(() => titles(reader, { unread: false })).toEqual(["Peas"]);
  });

  test("a whole article that the server fetched after its entry was kept is kept too", async () => {
    const { open, subscribe, site, reader, stop } = await testApp();
    const body = `<html><body><article>${"<p>A long story, with clauses, about the harvest and the weather.</p>".repeat(20)}</article></body></html>`;
    const feed = await subscribe("/feed", [
      item("Peas", { url: site.set("/peas", { headers: { "content-type": "text/html" }, body }) }),
    ]);
    await reader.edit(feed.id, { fullText: true });
    const page = await open("/settings");
    await readyForOffline(page, { entries: 1 });
    await reader.articles.fetch((await reader.entryIds()).items[0]);
    await page.reload();
    await sees(page, /Kept now: 1 entry.* kB/);
    await stop();
    await page.goto("/search?q=harvest");
    await eventually(() => rows(page)).toEqual(["Peas"]);
  });

  test("the device keeps no more entries than its budget, and old stars among them", async () => {
    const { open, subscribe, reader } = await testApp();
    await subscribe(
      "/feed",
      Array.from({ length: 520 }, (_, index) => `Entry ${index}`),
    );
    const oldest = (await reader.entryIds({ order: "oldest", limit: 1 })).items;
    await reader.mark("starred", oldest);
    const page = await open("/settings");
    await sees(page, "Kept now: 520 entries");
    await field(page, "Keep on this device").selectOption("Up to 500 entries and 50 MB");
    await sees(page, "Kept now: 500 entries");
    await readyForOffline(page, { entries: 500, bodies: 500 });
    await page.context().setOffline(true);
    await link(page, "Starred").click();
    await eventually(() => rows(page)).toEqual(["Entry 519"]);
    await page.context().setOffline(false);
    await link(page, "Settings").click();
    await field(page, "Keep on this device").selectOption("Nothing");
    await eventually(() => onDevice(page)).toMatchObject({ entries: 0, bodies: 0 });
  });

  test("pictures stop at the budget's bytes", async () => {
    const { open, subscribe, site } = await testApp();
    const heavy = { ...PICTURE, body: Buffer.concat([PICTURE.body, Buffer.alloc(4_000_000)]) };
    await subscribe(
      "/feed",
      Array.from({ length: 14 }, (_, index) =>
        item(`Entry ${index}`, { body: `<img src="${site.set(`/${index}.png`, heavy)}">` }),
      ),
    );
    const page = await open("/settings");
    await sees(page, "14 entries and 14 pictures, 56 MB");
    await field(page, "Keep on this device").selectOption("Up to 500 entries and 50 MB");
    await sees(page, "14 entries and 12 pictures, 48 MB");
    expect(await onDevice(page)).toMatchObject({ pictures: 12 });
  });

  test("signing out clears the device, in every tab", async () => {
    const { page, reader } = await prepared();
    const second = await page.context().newPage();
    await second.goto("/settings/account");
    await button(second, "Sign out").click();
    await sees(second, "Sign in to Godwit");
    await sees(page, "Sign in to Godwit");
    expect(await onDevice(page)).toEqual(EMPTY);
    expect(await reader.accounts.tokens("session")).toEqual([]);
  });

  test("signing out offline asks about unsent marks, and ends the session once it can", async () => {
    const app = await prepared();
    const { page } = app;
    await starOffline(app);
    await page.goto("/settings/account");
    await button(page, "Sign out").click();
    await sees(page.getByRole("dialog"), "2 marks");
    await button(page, "Discard and sign out").click();
    await sees(page, "Sign in to Godwit");
    expect(await onDevice(page)).toEqual(EMPTY);
    await app.restart();
    await page.reload();
    await sees(page, "Sign in to Godwit");
    expect(await app.reader.accounts.tokens("session")).toEqual([]);
  });

  test("a revoked device drops its entries, and keeps unsent marks for their own user", async () => {
    const app = await prepared();
    const { page, reader } = app;
    await app.addUser("ann", { password: PASSWORD });
    await starOffline(app);
    await reader.accounts.revoke("session", (await reader.accounts.tokens("session"))[0].id);
    await app.restart();
    await sees(page, "This device holds 2 unsent marks");
    expect(await onDevice(page)).toMatchObject({ entries: 0, bodies: 0, pictures: 0, outbox: 2 });
    await signInAs(page, "ann");
    await button(page, "Sign in as owner").click();
    await signInAs(page, "owner");
    await eventually(() => titles(reader, { starred: true })).toEqual(["Peas"]);
  });

  test("another user's session finds nothing of the first one's", async () => {
    const { page, addUser, signIn } = await prepared();
    await addUser("ann");
    await page.context().addCookies([(await signIn("ann")).cookie]);
    await page.reload();
    await sees(page, "What would you like to read?");
    expect(await onDevice(page)).toMatchObject({ entries: 0, bodies: 0, pictures: 0 });
  });
});
