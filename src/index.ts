export {
  type CheckOptions,
  type CheckUrlOptions,
  checkFeed,
  checkUrl,
  compareFeeds,
  type Finding,
  type Repeat,
} from "./check/index.js";
export * from "./formats/index.js";
export { READY_MADE_RULES } from "./model/rule.js";
export type { Applied, CheckedQuery, NewQuery, Preview, QueryChanges, SavedQuery } from "./model/saved-query.js";
export type { DiscoverOptions } from "./model/subscription.js";
export type { LinkedIdentity, Token, User } from "./model/user.js";
export type { UserChanges } from "./reader/accounts/users.js";
export type { BackfillOptions } from "./reader/articles/backfill.js";
export type * from "./reader/destinations/types.js";
export type { Picture } from "./reader/images/pictures.js";
export { openReader, type ReaderOptions } from "./reader/open.js";
export type * from "./reader/publications/types.js";
export type * from "./reader/push/types.js";
export type { Reader } from "./reader/reader.js";
export type { EntryTag, TagChanges, Tagged } from "./reader/tags/tags.js";
export type * from "./reader/transfer/types.js";
export type * from "./reader/types.js";
