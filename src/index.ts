export { GodwitError } from "./errors.js";
export * from "./formats/read.js";
export { openReader, type ReaderOptions } from "./reader/open.js";
export type { Reader } from "./reader/reader.js";
export type * from "./reader/types.js";
