export { compareFeeds } from "./compare.js";
export { type CheckOptions, checkFeed } from "./document.js";
export type { Finding, FindingCode, Place, Repeat } from "./finding.js";
export { type CheckUrlOptions, checkUrl } from "./url.js";
