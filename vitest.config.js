import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/postgres.ts";

const limits = { testTimeout: 60_000, hookTimeout: 120_000 };
const sqlite = { name: "sqlite", include: ["test/**/*.test.ts"], ...limits };
// The store's and the reader's tests are one suite, run on each engine.
const postgres = {
  name: "postgres",
  include: ["test/{store,reader}/**/*.test.ts", "test/server/{sign-in,rest,images,events,every-route}.test.ts"],
  globalSetup: "test/support/postgres-setup.ts",
  ...limits,
};

export default defineConfig({
  test: {
    // Vitest would leave a core idle, and tests spend much of their time waiting.
    maxWorkers: availableParallelism() + 1,
    projects: (findPostgres() ? [sqlite, postgres] : [sqlite]).map((test) => ({ test })),
  },
});
