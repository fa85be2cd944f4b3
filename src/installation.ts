import { createRequire } from "node:module";
import { dirname } from "node:path";

// By the package's own name, which works alike from the source, the library and the bundled command.
const require = createRequire(import.meta.url);

export const packageFolder: string = dirname(require.resolve("godwit/package.json"));
export const version: string = require("godwit/package.json").version;
