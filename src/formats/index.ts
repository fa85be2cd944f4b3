export { GodwitError } from "../errors.js";
export type { PageOptions } from "./discover.js";
export {
  feedFromPage,
  findSameList,
  type KnownPost,
  listsOnPage,
  type MatchedList,
  type PageList,
} from "./page/index.js";
export * from "./portable.js";
export { type SafeHtmlOptions, toSafeHtml } from "./safe-html.js";
