import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { startServer } from "../../src/server/index.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { findProgram } from "../support/programs.js";
import { testServer } from "../support/server.js";

const executablePath = findProgram(["chromium", "chromium-browser", "google-chrome"]);
const args = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

const running = { browser: undefined };

/** A suite with a Chromium that can reach only this machine. The app is the built one, in dist/web. */
export function inBrowser(name, tests) {
  describe.skipIf(!executablePath)(name, { timeout: 120_000 }, () => {
    beforeAll(async () => {
      running.browser = await chromium.launch({ executablePath, args });
    });
    afterAll(() => running.browser?.close());
    tests();
  });
}

export async function blankPage() {
  const page = await running.browser.newPage();
  onTestFinished(() => page.close());
  return page;
}

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** The running clock, which a test can also move on. */
function runningClock() {
  let ahead = 0;
  return {
    now: () => new Date(Date.now() + ahead),
    advance(ms) {
      ahead += ms;
    },
  };
}

/** Items that a list shows in the order given. */
export const dated = (items) =>
  items.map((given, index) => ({ date: Date.UTC(2025, 5, 1) - index * 60_000, ...item(given) }));

/** A server, a site for it to read, and ways to open the app. A script error or a breach of the CSP fails the test. */
export async function testApp(readerOptions = {}, serverOptions = {}) {
  const app = await testServer({ readerOptions: { clock: runningClock(), ...readerOptions }, ...serverOptions });
  const site = await feedServer();
  let { server } = app;

  /** A device of its own. `user: null` is a stranger. */
  async function open(path, { user = "owner", ...options } = {}) {
    const context = await running.browser.newContext({
      baseURL: app.url,
      viewport: { width: 1280, height: 800 },
      locale: "en-GB",
      ...options,
    });
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    context.setDefaultTimeout(20_000);
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    if (user) await context.addCookies([(await app.signIn(user)).cookie]);
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }

  return {
    ...app,
    site,
    open,
    subscribe: (path, items, { folder = undefined, ...feed } = {}) =>
      app.reader.subscribe(site.set(path, rss(dated(items), { site: site.origin, ...feed })), { folder }),
    stop: () => server.close(),
    async restart() {
      const port = Number(new URL(app.url).port);
      server = await startServer({ reader: app.reader, port, poll: false, logLevel: "silent" });
      onTestFinished(server.close);
    },
  };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const link = (scope, name) => scope.getByRole("link", { name, exact: typeof name === "string" });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();
export const rows = (page) => page.locator(".entry strong").allTextContents();
export const unreadRows = (page) => page.locator(".entry.unread strong").allTextContents();
export const openTitle = (page) => page.locator(".story > header h2").allTextContents().then(String);

/** Presses a key, and waits for the entry that it should open. */
export async function pressFor(page, key, title) {
  await page.keyboard.press(key);
  await eventually(() => openTitle(page)).toBe(title);
  await page.locator(".prose").waitFor({ state: "attached" });
}

/** The titles of the records in each of the device's stores, and the addresses of its pictures. */
export const stored = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const db = await done(indexedDB.open("godwit"));
    const stores = {};
    for (const name of db.objectStoreNames) {
      const records = await done(db.transaction(name).objectStore(name).getAll());
      stores[name] = records.map((record) => record.title ?? null);
    }
    db.close();
    const pictures = (await caches.has("godwit-images")) ? await (await caches.open("godwit-images")).keys() : [];
    return { ...stores, pictures: pictures.map(({ url }) => url) };
  });

/** How many of each the device holds. */
export const onDevice = async (page) =>
  Object.fromEntries(Object.entries(await stored(page)).map(([name, records]) => [name, records.length]));

export async function readyForOffline(page, holding) {
  await page.locator(".app").waitFor();
  await eventually(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
  await eventually(() => onDevice(page)).toMatchObject(holding);
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()} ${id}: ${html}`))).toEqual([]);
}

/** One pixel. */
export const PICTURE = {
  headers: { "content-type": "image/png" },
  body: Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
    "base64",
  ),
};

export const many = (count) => Array.from({ length: count }, (_, index) => `Entry ${index}`);

/** A minute of silence, as a WAV file. */
export const SILENCE = Buffer.alloc(44 + 8000 * 60, 128);
SILENCE.write("524946462453070057415645666d74201000000001000100401f0000401f0000010008006461746100530700", "hex");

/** Answers with the part of that file that is asked for, so that it can be sought in. */
export function recording(request) {
  const start = Number(/\d+/.exec(request.headers.range ?? "0"));
  const range = `bytes ${start}-${SILENCE.length - 1}/${SILENCE.length}`;
  return {
    status: 206,
    headers: { "content-type": "audio/wav", "content-range": range },
    body: SILENCE.subarray(start),
  };
}
