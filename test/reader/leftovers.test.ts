import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ownMark } from "../../src/reader/transfer/leftovers.js";
import { engine, scratchFolder, testReader } from "../support/reader.js";

/** Fills a folder with what ended, running and other machines' processes have made. Gives the names that must stay. */
function litter(folder, nameFor, make) {
  const ended = ownMark().replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`);
  const [stays, old] = [[nameFor(ownMark()), nameFor("00000000-1-00000000"), "notes.partial"], new Date(0)];
  const goes = [nameFor(ended), nameFor("00000000-2-00000000"), nameFor("0a1b2c3d")];
  for (const name of [...stays, ...goes]) make(join(folder, name));
  for (const name of [stays[0], stays[2], ...goes.slice(1)]) utimesSync(join(folder, name), old, old);
  return stays;
}

test.each(engine === "sqlite" ? ["exportTo", "backup"] : ["exportTo"])(
  "%s removes the partial files of killed runs, and no other",
  async (method) => {
    const [{ reader }, folder] = [await testReader(), scratchFolder()];
    const stays = litter(
      folder,
      (mark) => `monday.db.${mark}.partial`,
      (path) => writeFileSync(path, "half"),
    );
    await reader.transfer[method](join(folder, "tuesday.db"));
    expect(readdirSync(folder).sort()).toEqual([...stays, "tuesday.db"].sort());
  },
);

test("an import removes the scratch folders of killed imports, and its own", async () => {
  const [{ reader }, folder] = [await testReader(), scratchFolder()];
  const stays = litter(
    folder,
    (mark) => `godwit-import-${mark}`,
    (path) => mkdirSync(join(path, "inside"), { recursive: true }),
  );
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await reader.transfer.importFile(Buffer.from("https://example.org/feed"));
  expect(readdirSync(folder).sort()).toEqual(stays.sort());
});
