// The package godwit-feed as a user has it: its tarball, beside only its dependencies.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { build } from "rolldown";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as formats from "../../src/formats/index.js";
import { serveFeed } from "../../src/publish/index.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { blankPage, inBrowser } from "../web/browser.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "godwit-feed-test-"));
const installed = join(project, "node_modules/godwit-feed");
const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: project })).stdout;

beforeAll(async () => {
  const tarball = (await run("npm", "--prefix", root, "run", "--silent", "pack:feed", "--", "out")).trim();
  expect(dirname(tarball)).toBe(join(project, "out"));
  mkdirSync(installed, { recursive: true });
  await run("tar", "-xzf", tarball, "-C", installed, "--strip-components=1");
  for (const name of Object.keys(JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).dependencies)) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link);
  }
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
});
afterAll(() => rmSync(project, { recursive: true }));

/** A script for browsers, that puts these exports in the global `godwit`. */
async function bundle(exports) {
  const input = join(project, "entry.js");
  writeFileSync(input, `export ${exports} from "godwit-feed";`);
  const output = { minify: true, format: "iife", name: "godwit" };
  return (await build({ input, platform: "browser", write: false, output })).output[0].code;
}

test("it installs at most 2.5 MB, and parseFeed bundles to at most 60 KB", async () => {
  expect(Number.parseInt(await run("du", "-skL", "node_modules"), 10) * 1024).toBeLessThan(2_500_000);
  expect(gzipSync(await bundle("{ parseFeed }")).length).toBeLessThan(60_000);
});

test("the examples of its README run", async () => {
  const url = (await feedServer()).set("/feed.xml", rss([item("Landfall")]));
  const examples = [...readFileSync(join(installed, "README.md"), "utf8").matchAll(/```js\n(.*?)```/gs)];
  expect(examples).toHaveLength(2);
  for (const [, example] of examples) {
    writeFileSync(join(project, "example.js"), example.replace("https://example.org/feed.xml", url));
    expect(await run(process.execPath, "example.js")).toContain("Landfall");
  }
});

test("its types need none of Node's", async () => {
  const program = `import { type Entry, parseFeed, serveFeed } from "godwit-feed";
    const entries: Entry[] = parseFeed("").entries;
    // @ts-expect-error: there is no such format.
    serveFeed(new Request(""), { feed: { entries }, format: "rss-3.0" });`;
  writeFileSync(join(project, "program.ts"), program);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "program.ts"];
  expect(await run(join(root, "node_modules/.bin/tsc"), ...options).catch(({ stdout }) => stdout)).toBe("");
});

/** Uses each part of the library. It is sent to the browser as text, so it can use only its argument. */
async function exercise(godwit = globalThis.godwit) {
  const bytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
  const titled = (encoding, title) =>
    bytes(`<?xml version="1.0" encoding="${encoding}"?><rss><channel><title>${title}</title></channel></rss>`);
  const feed = godwit.parseFeed(
    '<feed><entry><title>a &amp; b</title><content type="text/plain" mode="base64">w6k</content></entry></feed>',
  );
  const request = { url: "https://example.org/f", method: "GET", headers: new Headers({ "accept-encoding": "gzip" }) };
  const served = await godwit.serveFeed(request, { feed, format: "atom-1.0" });
  const plain = await godwit.serveFeed(request, { feed, format: "atom-1.0", compress: false });
  return {
    titles: [
      titled("windows-1252", "\x80\x93"),
      titled("shift_jis", "\x93\xfa"),
      titled("koi8-r", "\xe4\xc1"),
      titled("utf-8", "\xc3\xa9\xff").buffer,
    ].map((document) => godwit.parseFeed(document).title),
    content: feed.entries[0].content,
    written: godwit.FEED_FORMATS.map((format) => godwit.writeFeed(godwit.completeFeed(feed, format), { format })),
    opml: godwit.parseOpml(godwit.writeOpml([{ url: "https://example.org/f", title: "é" }])).outlines,
    found: godwit.discoverFeeds('<link rel="alternate" type="application/rss+xml" href="f?a&amp;b">', request),
    tag: godwit.mintTag({ authority: "Bücher.example", date: "2024", specific: "é #" }),
    headers: [...plain.headers],
    gzipped: [...new Uint8Array(await served.arrayBuffer())],
  };
}

inBrowser("in a browser", () => {
  test("it gives what Godwit gives in Node", async () => {
    const page = await blankPage();
    await page.addScriptTag({ content: await bundle("*") });
    const comparable = ({ gzipped, ...rest }) => ({ ...rest, served: `${gunzipSync(Uint8Array.from(gzipped))}` });
    const inChromium = comparable(await page.evaluate(exercise));
    expect(inChromium).toEqual(comparable(await exercise({ ...formats, serveFeed })));
    expect(inChromium).toMatchObject({
      titles: ["€“", "日", "Да", "é\ufffd"],
      content: "é",
      found: [{ url: "https://example.org/f?a&b" }],
      tag: "tag:xn--bcher-kva.example,2024:%C3%A9%20%23",
    });
  });
});
