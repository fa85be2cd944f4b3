export { GodwitError } from "../errors.js";
export type { EntryInput, FeedFormat, FeedInput } from "../formats/write/input.js";
export { mintTag } from "../formats/write/tag.js";
export { type Redirect, type RedirectRules, redirectRules } from "./redirect-rules.js";
export { MEDIA_TYPES, type ServeOptions, serveFeed } from "./serve.js";
export { type FeedState, nextModified, stateAt } from "./state.js";
export { PUBLISHED_FORMATS, type StaticFile, type StaticOptions, staticFiles, writeStaticFiles } from "./static.js";
