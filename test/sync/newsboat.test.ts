import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { findProgram } from "../support/programs.js";
import { scratchFolder, titles } from "../support/reader.js";
import { household } from "./setup.js";

const program = findProgram(["newsboat"]);
// Newsboat marks entries only on a terminal, which `script` gives it.
const script = program && findProgram(["script"]);

function newsboat({ url, appPassword }) {
  const folder = scratchFolder();
  const settings = [
    "urls-source feedhq",
    `feedhq-url "${url}"`,
    "feedhq-login owner",
    `feedhq-password ${appPassword}`,
    "feedhq-show-special-feeds no",
    "feedhq-flag-star s",
    "feedhq-min-items 100",
    "bind-key k up",
  ];
  writeFileSync(join(folder, "config"), `${settings.join("\n")}\n`);
  writeFileSync(join(folder, "urls"), "");
  const files = ["-C", "config", "-u", "urls", "-c", "cache.db"];
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, LANG: "C.UTF-8", TERM: "xterm" } };
  return {
    run: async (...commands) => (await promisify(execFile)(program, [...files, "-x", ...commands], options)).stdout,
    cached() {
      const cache = new Database(join(folder, "cache.db"), { readonly: true });
      onTestFinished(() => void cache.close());
      return cache.prepare("select title, url, content, unread, enclosure_url from rss_item order by title").all();
    },
    /** `press` waits for a text on the screen, and then types. */
    open() {
      const child = spawn(
        script,
        ["-qec", `stty rows 24 cols 100; exec ${program} ${files.join(" ")}`, "/dev/null"],
        options,
      );
      const closed = once(child, "close");
      onTestFinished(() => void child.kill());
      let screen = "";
      child.stdout.on("data", (text) => {
        screen += text;
      });
      async function press(shown, keys) {
        await expect.poll(() => screen, { timeout: 20_000 }).toContain(shown);
        screen = "";
        child.stdin.write(keys);
      }
      return { press, closed };
    },
  };
}

describe.skipIf(!script)("Newsboat itself", () => {
  test("signs in, lists, reloads, and follows marks made elsewhere", async () => {
    const home = await household();
    const { reader, idOf, poll, gardenItems, url } = home;
    const app = newsboat(home);
    expect(await app.run("reload", "print-unread")).toBe("3 unread articles\n");
    expect(app.cached()[1]).toMatchObject({
      title: "Roses",
      url: "https://example.org/Roses",
      content: expect.stringContaining("Prune"),
      enclosure_url: "https://example.org/a.mp3",
    });

    await reader.markAllRead();
    expect(await app.run("reload", "print-unread")).toBe("0 unread articles\n");
    await reader.mark("unread", [await idOf("Tulips")]);
    await poll("/garden", rss(["Lilies", ...gardenItems]));
    await poll("/bare", 410);
    await app.run("reload");
    const unread = app.cached().filter((row) => row.unread);
    expect(unread.map(({ title }) => title)).toEqual(["Lilies", "Tulips", "“Bare” is gone"]);
    expect(unread[2].url).toBe(`${url}/notices`);
  });

  test("marks an entry read and unread, stars it, and marks a feed read", async () => {
    const home = await household();
    const { reader, bare, idOf } = home;
    await reader.remove(bare.id);
    const app = newsboat(home);
    await app.run("reload");
    const id = await idOf("Roses");
    const becomes = (marks) => expect.poll(() => reader.entry(id), { timeout: 20_000 }).toMatchObject(marks);
    const { press, closed } = app.open();
    await press("Garden Notes", "\n");
    await press("Roses", "N");
    await becomes({ read: true });
    await press("", "kN");
    await becomes({ read: false });
    await press("", "k\x05");
    await press("Flags:", "s\n");
    await becomes({ starred: true });
    await press("", "A");
    await expect.poll(() => titles(reader, { unread: true }), { timeout: 20_000 }).toEqual([]);
    await press("", "Q");
    await closed;
  });
});
