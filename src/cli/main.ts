#!/usr/bin/env node
import module from "node:module";

// From Node 22.1 on. It helps only what is loaded afterwards, hence the dynamic import.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

void import("./program.js").then(async ({ run }) => {
  // Not process.exit(), which would cut off what a pipe has not taken yet.
  process.exitCode = await run(process.argv.slice(2));
});
