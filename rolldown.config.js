import { defineConfig } from "rolldown";

// The command is bundled, as loading Kysely's hundreds of modules would take longer than most commands do.
export default defineConfig({
  input: { godwit: "src/cli/main.ts" },
  platform: "node",
  external: /^(?!kysely$|commander$|get-east-asian-width$|p-queue$|p-timeout$|eventemitter3$)[@a-z]/,
  output: {
    dir: "dist/bin",
    cleanDir: true,
    // Node starts CommonJS a fifth sooner.
    format: "cjs",
    strict: true,
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    // Names stay, for stack traces.
    minify: { mangle: false },
    postFooter:
      "// May hold parts of Kysely, Commander, p-queue and what they use, whose MIT licences are in their packages.",
  },
});
