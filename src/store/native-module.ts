// Says how to mend SQLite's native module, which is compiled for one major version of Node.
import { createRequire } from "node:module";
import { GodwitError, messageOf } from "../errors.js";

/** Undefined unless `error` says that the module is missing, or was built for another version of Node or another system. */
export function rebuildAdvice(error: unknown): GodwitError | undefined {
  const isMissing = messageOf(error).startsWith("Could not locate the bindings file");
  if (!isMissing && (error as NodeJS.ErrnoException | undefined)?.code !== "ERR_DLOPEN_FAILED") return undefined;
  const folder = createRequire(import.meta.url)
    .resolve("better-sqlite3")
    .replace(/[\\/]node_modules[\\/].*/, "");
  const fault = isMissing ? "has not been built" : "was built for another version of Node, or another system";
  return new GodwitError(
    "database-unavailable",
    `SQLite's module ${fault}. This is Node ${process.version}. Run \`npm rebuild better-sqlite3\` in ${folder}. Your data is unharmed.`,
    { cause: error },
  );
}
