// What the command loads for a simple job, which decides how soon it starts.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandPath } from "../support/command.js";
import { scratchFolder } from "../support/reader.js";

test("listing feeds loads neither the parser nor the writer", () => {
  const folder = scratchFolder();
  const [preload, list] = [join(folder, "list-modules.cjs"), join(folder, "modules.json")];
  const write = `require("node:fs").writeFileSync(${JSON.stringify(list)}, JSON.stringify(Object.keys(require.cache)))`;
  writeFileSync(preload, `process.on("exit", () => ${write});`);
  function loaded(...args) {
    execFileSync(process.execPath, ["--require", preload, commandPath, ...args], { stdio: "pipe" });
    const files = JSON.parse(readFileSync(list, "utf8")).filter((file) => file.endsWith(".cjs"));
    const code = files.map((file) => readFileSync(file, "utf8")).join("");
    return ["parseFeed", "writeFeed"].filter((name) => code.includes(`function ${name}(`));
  }
  const feed = join(folder, "feed.xml");
  writeFileSync(feed, '<rss version="2.0"><channel><title>A</title></channel></rss>');
  expect(loaded("convert", feed, "--to", "atom")).toEqual(["parseFeed", "writeFeed"]);
  expect(loaded("--db", join(folder, "godwit.db"), "feeds")).toEqual([]);
});
