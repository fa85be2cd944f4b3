// Builds the package godwit-feed from Godwit's source, and writes its tarball. Usage: npm run pack:feed -- DIR
import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { build } from "rolldown";

const here = import.meta.dirname;
const root = join(here, "../..");
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Of other libraries only the parts in use are copied in. The first of these has different code for each platform. */
const DEPENDENCIES = ["@exodus/bytes", "entities"];

/** Gives the folders of the libraries that were copied from. */
async function writeCode(dir) {
  const { output } = await build({
    input: join(here, "index.ts"),
    platform: "neutral",
    treeshake: { moduleSideEffects: false },
    plugins: [{ name: "portable", resolveId }],
    output: {
      dir,
      // A user's bundler leaves out whole files more surely than parts of one.
      preserveModules: true,
      // npm packs no folder that is called node_modules.
      entryFileNames: ({ facadeModuleId }) =>
        relative(root, facadeModuleId)
          .replace(/^.*node_modules/, "vendor")
          .replace(/\.ts$/, ".js"),
    },
  });
  const unportable = output.find(({ imports }) => imports.some((name) => name.startsWith("node:")));
  if (unportable) throw new Error(`${unportable.fileName} imports one of Node's modules.`);
  const folders = output.map(({ facadeModuleId }) =>
    /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(facadeModuleId),
  );
  return new Set(folders.flatMap((match) => match?.[0] ?? []));
}

function resolveId(name, importer) {
  if (name.endsWith("/platform.js")) return join(here, "platform.ts");
  // The sniffer only looks names up, and would bring the tables of Chinese, Japanese and Korean into a browser.
  if (name === "@exodus/bytes/encoding.js") return { id: "@exodus/bytes/encoding-browser.js", external: true };
  // A library may use another version of a dependency.
  if (importer?.includes("node_modules") && !name.startsWith("node:")) return null;
  const isExternal = name.startsWith("node:") || DEPENDENCIES.some((dependency) => name.startsWith(dependency));
  return isExternal ? { id: name, external: true, moduleSideEffects: false } : null;
}

function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `# ${manifestIn(folder).name}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

function manifest() {
  const { version, license, engines, dependencies } = manifestIn(root);
  const entry = "./dist/packages/godwit-feed/index";
  return {
    name: "godwit-feed",
    version,
    description: "Parses, writes and serves RSS, Atom, JSON Feed and OPML, in Node, browsers and edge workers",
    keywords: ["rss", "atom", "json-feed", "opml", "feed", "parser", "generator", "podcast", "browser"],
    license,
    type: "module",
    sideEffects: false,
    engines,
    types: `${entry}.d.ts`,
    exports: { ".": { types: `${entry}.d.ts`, default: `${entry}.js` }, "./package.json": "./package.json" },
    dependencies: Object.fromEntries(DEPENDENCIES.map((name) => [name, dependencies[name]])),
  };
}

// npm runs a script in the project's folder, and says where the user was.
const destination = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? ".");
const folder = mkdtempSync(join(tmpdir(), "godwit-feed-"));
try {
  const dist = join(folder, "dist");
  const libraries = await writeCode(dist);
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", here, "--outDir", dist, "--noCheck"], { stdio: "inherit" });
  writeFileSync(join(dist, "vendor/LICENSES.md"), [...libraries].map(licenceOf).join("\n"));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest(), null, 2)}\n`);
  cpSync(join(here, "README.md"), join(folder, "README.md"));
  cpSync(join(root, "LICENSE"), join(folder, "LICENSE"));
  const name = execSync("npm pack --silent --no-json", { cwd: folder, encoding: "utf8" }).trim();
  mkdirSync(destination, { recursive: true });
  cpSync(join(folder, name), join(destination, name));
  console.log(join(destination, name));
} finally {
  rmSync(folder, { recursive: true });
}
