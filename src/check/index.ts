export { type CheckOptions, checkFeed } from "./document.js";
export type { Finding, FindingCode, Place } from "./finding.js";
export { checkUrl } from "./url.js";
