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
export * from "./read.js";
export { completeFeed, type FeedDefaults } from "./write/complete.js";
export { writeFeed } from "./write/feed.js";
export { type EntryInput, FEED_FORMATS, type FeedFormat, type FeedInput } from "./write/input.js";
export { writeRedirect } from "./write/redirect.js";
export { type MintOptions, mintTag, parseTag, type Tag, validateTag } from "./write/tag.js";
