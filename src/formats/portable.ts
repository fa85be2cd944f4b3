// The part of `godwit/formats` that needs nothing of Node's, and so is in the package godwit-feed too.
export { parseDate } from "./dates.js";
export { decodeText } from "./decode.js";
export { type DiscoveredFeed, discoverFeeds } from "./discover.js";
export { FeedError, type FeedErrorCode } from "./errors.js";
export { escapeHtml } from "./escape.js";
export { htmlToText } from "./html-line.js";
export { htmlToReadable } from "./html-readable.js";
export { MAX_FEED_BYTES } from "./limits.js";
export type * from "./model.js";
export { type Opml, type Outline, parseOpml, writeOpml } from "./opml.js";
export { type ParseOptions, parseFeed } from "./parse.js";
export type { WarningCode } from "./repairs.js";
export { completeFeed, type FeedDefaults } from "./write/complete.js";
export { writeFeed } from "./write/feed.js";
export { type EntryInput, FEED_FORMATS, type FeedFormat, type FeedInput } from "./write/input.js";
export { writeRedirect } from "./write/redirect.js";
export { type MintOptions, mintTag, parseTag, type Tag, validateTag } from "./write/tag.js";
