// Runs every benchmark, or one with its own arguments: npm run bench -- refresh --feeds 10000
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const folder = new URL(".", import.meta.url);
const all = readdirSync(folder).flatMap((file) => (file.endsWith(".js") && file !== "run.js" ? file.slice(0, -3) : []));
const [first, ...rest] = process.argv.slice(2);
const named = all.includes(first);

console.log(`Node ${process.version} on ${cpus().length} ${process.arch} cores`);
for (const name of named ? [first] : all) {
  // An argument that names no benchmark is a folder of real feeds, for parsing.
  const args = named ? rest : name === "parse" && first ? [first] : [];
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(`${name}.js`, folder)), ...args], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
