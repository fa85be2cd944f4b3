import { join } from "node:path";
import { build, defineConfig, type Plugin } from "vite";
import { getManifest } from "workbox-build";

/** Bundles the service worker last, when the files that it must keep are known. */
const serviceWorker: Plugin = {
  name: "service-worker",
  async writeBundle({ dir = "" }) {
    const { manifestEntries } = await getManifest({
      globDirectory: dir,
      globPatterns: ["**/*"],
      dontCacheBustURLsMatching: /^assets\//,
    });
    await build({
      configFile: false,
      logLevel: "warn",
      publicDir: false,
      define: {
        APP_FILES: JSON.stringify(manifestEntries),
        "process.env.NODE_ENV": '"production"',
        "import.meta.url": "location.href",
      },
      build: {
        outDir: dir,
        emptyOutDir: false,
        lib: { entry: join(import.meta.dirname, "sw.ts"), formats: ["iife"], name: "sw", fileName: () => "sw.js" },
      },
    });
  },
};

export default defineConfig({
  // The server may put the app under any path.
  base: "./",
  plugins: [serviceWorker],
  logLevel: "warn",
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // The first with light-dark(), which the theme switch needs as written.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
  },
});
