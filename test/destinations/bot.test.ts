// Runs the bot of docs/sending.md as it is printed there.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { scratchFolder } from "../support/reader.js";
import { readerWith } from "../support/receiver.js";

const manual = readFileSync(new URL("../../docs/sending.md", import.meta.url), "utf8");
const [, program] = /## Write a bot.*?```js\n(.*?)```/s.exec(manual);
const library = JSON.stringify(new URL("../../dist/index.js", import.meta.url));

test("the manual's bot misses nothing across kills, and passes over a new feed's first entries", async () => {
  const folder = scratchFolder();
  const options = { database: join(folder, "feeds.db"), clock: { now: () => new Date() } };
  const { reader, site, publish } = await readerWith(["before"], options);
  writeFileSync(join(folder, "bot.mjs"), program.replace('"godwit"', library));
  let output = "";
  const posted = () => new Set(output.match(/^\S+/gm));
  const place = () => existsSync(join(folder, "place")) && Number(readFileSync(join(folder, "place"), "utf8"));

  async function runUntil(isDone) {
    const bot = spawn(process.execPath, ["bot.mjs"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => bot.kill("SIGKILL"));
    bot.stdout.on("data", (text) => (output += text));
    await expect.poll(isDone, { timeout: 20_000, interval: 1 }).toBeTruthy();
    bot.kill("SIGKILL");
    await once(bot, "close");
  }

  await reader.addSubscriptions([{ url: site.set("/other", rss(["first-1", "first-2"])) }]);
  await runUntil(() => place() === 3);
  const news = Array.from({ length: 200 }, (_, index) => `news-${index}`);
  await publish(news);
  await runUntil(() => posted().size >= 10);
  await publish([...news, "latest"]);
  await runUntil(() => posted().has("latest"));
  expect(posted()).toEqual(new Set([...news, "latest"]));
  expect(output.trim().split("\n").length).toBeLessThanOrEqual(202);
});
