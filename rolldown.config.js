import { defineConfig } from "rolldown";

// The command is bundled, as loading Kysely's hundreds of modules would take longer than most commands do.
export default defineConfig({
  input: { godwit: "src/cli/main.ts" },
  platform: "node",
  external: /^(?!kysely$|commander$)[@a-z]/,
  output: {
    dir: "dist/bin",
    cleanDir: true,
    footer: "// May hold parts of Kysely and Commander, whose MIT licences are in their packages.",
  },
});
