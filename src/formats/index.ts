export { GodwitError } from "../errors.js";
export type { PageOptions } from "./discover.js";
export * from "./page/index.js";
export * from "./portable.js";
export { type SafeHtmlOptions, toSafeHtml } from "./safe-html.js";
