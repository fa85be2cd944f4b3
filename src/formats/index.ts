export { GodwitError } from "../errors.js";
export {
  feedFromPage,
  findSameList,
  type KnownPost,
  listsOnPage,
  type MatchedList,
  type PageList,
  type PageOptions,
} from "./page/index.js";
export * from "./portable.js";
export { type SafeHtmlOptions, toSafeHtml } from "./safe-html.js";
