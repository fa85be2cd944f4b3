import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/postgres.ts";

// Files share their worker's modules, as importing the source anew for each takes a third of the time.
const common = { testTimeout: 60_000, hookTimeout: 120_000, isolate: false, unstubEnvs: true };
// Those that drive a browser or other programs, install the package, or kill processes.
const slow = {
  name: "slow",
  include: [
    "test/{web,package,faults,destinations}/**/*.test.ts",
    "test/sync/{newsboat,replays}.test.ts",
    "test/server/{behind-proxy,under-path}.test.ts",
    "test/reader/publishing-trial.test.ts",
  ],
  ...common,
  isolate: true,
};
const sqlite = { name: "sqlite", include: ["test/**/*.test.ts"], exclude: slow.include, ...common };
// The store's and the reader's tests are one suite, run on each engine.
const postgres = {
  name: "postgres",
  include: [
    "test/{store,reader}/**/*.test.ts",
    "test/server/{sign-in,single-sign-on,rest,images,events,every-route}.test.ts",
  ],
  // The soak runs the model of publishers on both engines.
  exclude: [...slow.include, "test/reader/weeks.test.ts"],
  globalSetup: "test/support/postgres-setup.ts",
  ...common,
};

export default defineConfig({
  test: {
    // Vitest would leave a core idle, and tests spend much of their time waiting.
    maxWorkers: availableParallelism() + 1,
    projects: [sqlite, ...(findPostgres() ? [postgres] : []), slow].map((test) => ({ test })),
  },
});
