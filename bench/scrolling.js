// Scrolls the built app through 100,000 entries of 2,000 feeds, and prints the main thread's CPU time.
// npm run bench -- scrolling [PATH OF CHROMIUM]
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { openReader } from "../dist/index.js";
import { startServer } from "../dist/server/index.js";

const executablePath =
  process.argv[2] ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
if (!executablePath) {
  console.log("Scrolling was skipped: it needs Chromium, which is not installed.");
  process.exit(0);
}

const [FEEDS, EACH] = [2000, 50];
const text = "The tide went out early, and the flats were full of waders. ".repeat(5);

const site = createServer(({ url }, response) => {
  if (!url.startsWith("/feed/")) return response.writeHead(404).end();
  const items = Array.from(
    { length: EACH },
    (_, n) => `<item><guid>urn:${n}</guid><title>Entry ${n} of ${url}</title><description>${text}</description></item>`,
  );
  response.end(`<rss version="2.0"><channel><title>Feed ${url.slice(6)}</title>${items.join("")}</channel></rss>`);
});
await new Promise((resolve) => site.listen(0, "127.0.0.1", resolve));
const folder = mkdtempSync(join(tmpdir(), "godwit-"));
const reader = await openReader({ database: join(folder, "godwit.db") });
const origin = `http://127.0.0.1:${site.address().port}`;
await reader.addSubscriptions(
  Array.from({ length: FEEDS }, (_, n) => ({ url: `${origin}/feed/${n}`, folder: `Folder ${n % 40}` })),
);
await reader.refresh();
await reader.accounts.editUser("owner", { password: "benchmark" });
const { secret } = await reader.accounts.signIn("owner", "benchmark");
const server = await startServer({ reader, port: 0, poll: false, logLevel: "silent" });
const browser = await chromium.launch({
  executablePath,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});

try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.context().addCookies([{ name: "godwit_session", value: secret, url: server.url }]);
  await page.addInitScript(() => localStorage.setItem("preferences", '{"budget":"none"}'));
  await page.goto(`${server.url}/settings`);
  await page.getByText("Kept now").waitFor({ timeout: 120_000 });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const metric = async (wanted) =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === wanted).value;

  async function measure(name, times, work) {
    const before = await metric("TaskDuration");
    await work();
    console.log(`${name}: ${(((await metric("TaskDuration")) - before) * (1000 / times)).toFixed(1)} ms`);
  }

  const scroll = (from, frames) =>
    page.locator(".list .scroll").evaluate(
      async (box, [from, frames]) => {
        for (let frame = 0; frame < frames; frame++) {
          box.scrollTop = from + frame * 100;
          await new Promise(requestAnimationFrame);
        }
      },
      [from, frames],
    );

  await measure("A frame at the top, at 6,000 pixels a second", 200, async () => {
    await page.keyboard.type("gu");
    await page.waitForSelector(".entry");
    await scroll(0, 200);
  });
  await measure("Jumping to the end and adding a page of 500", 200, () =>
    page.waitForFunction(
      (last) => {
        const box = document.querySelector(".list .scroll");
        box.scrollTop = box.scrollHeight;
        return document.querySelector(`[aria-posinset="${last}"]`);
      },
      FEEDS * EACH,
      { timeout: 600_000, polling: 100 },
    ),
  );
  await measure("A frame near entry 100,000", 200, () => scroll(10_000_000, 200));
  await page.locator(".entry").nth(8).dispatchEvent("click");
  await measure("Opening the next entry there", 20, async () => {
    for (let press = 0; press < 20; press++) await page.keyboard.press("j", { delay: 200 });
  });
  await devtools.send("HeapProfiler.collectGarbage");
  console.log(
    `Rows in the document: ${await page.locator(".entry").count()}; heap: ${Math.round((await metric("JSHeapUsedSize")) / 1e6)} MB`,
  );
} finally {
  await browser.close();
  await server.close();
  await reader.close();
  site.close().closeAllConnections();
  rmSync(folder, { recursive: true });
}
