import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { feedServer, item, rss } from "../support/feed-server.js";

// The package as a user has it: only its published files, beside only its dependencies.

const root = fileURLToPath(new URL("../..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const project = mkdtempSync(join(tmpdir(), "godwit-installed-"));
const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: project })).stdout;

beforeAll(() => {
  const installed = join(project, "node_modules", "godwit");
  mkdirSync(installed, { recursive: true });
  execFileSync("cp", ["-R", "package.json", ...manifest.files, installed], { cwd: root });
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link);
  }
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
});
afterAll(() => rmSync(project, { recursive: true }));

test("the examples of the README and the library's manual run", async () => {
  const url = (await feedServer()).set("/feed.xml", rss([item("Landfall", { body: "On the mudflat." })]));
  const examples = ["docs/library.md", "README.md"].flatMap((page) => [
    ...readFileSync(join(root, page), "utf8").matchAll(/```js\n(.*?)```/gs),
  ]);
  expect(examples.length).toBeGreaterThan(2);
  for (const [, example] of examples) {
    writeFileSync(join(project, "example.js"), example.replaceAll("https://example.org/feed.xml", url));
    expect(await run(process.execPath, "example.js")).toContain("Landfall");
  }
});

test("the types need nothing that a user lacks", async () => {
  const program = `import { type Entry, openReader, parseFeed, writeFeed } from "godwit";
    import { parseOpml } from "godwit/formats";
    import { serveFeed } from "godwit/publish";
    const entries: Entry[] = parseFeed("").entries;
    const unread: number | undefined = (await (await openReader({ database: "" })).feeds())[0]?.unread;
    // @ts-expect-error: there is no such format.
    writeFeed({ entries }, { format: "rss-3.0" });
    export { parseOpml, serveFeed, unread };`;
  writeFileSync(join(project, "program.ts"), program);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "program.ts"];
  expect(await run(join(root, "node_modules/.bin/tsc"), ...options).catch(({ stdout }) => stdout)).toBe("");
});

test("the formats and publishing load no database driver", async () => {
  const program = `import "godwit/formats"; import "godwit/publish"; import { createRequire } from "node:module";
    console.log(Object.keys(createRequire(import.meta.url).cache).filter((path) => /better-sqlite3|[/]pg[/]/.test(path)).length)`;
  writeFileSync(join(project, "light.js"), program);
  expect(await run(process.execPath, "light.js")).toMatch(/^0\s*$/);
});

test("the command serves the web app", async () => {
  const command = join(project, "node_modules/godwit", manifest.bin.godwit);
  const server = execFile(process.execPath, [command, "serve", "--port", "0", "--db", "served.db"], { cwd: project });
  try {
    const url = await new Promise((resolve, reject) => {
      server
        .on("exit", reject)
        .stdout.on("data", (text) => /listening at/.test(text) && resolve(/listening at (\S+)/.exec(text)[1]));
    });
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");
  } finally {
    server.kill("SIGKILL");
  }
});
