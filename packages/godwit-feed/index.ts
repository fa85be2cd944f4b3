// What the package godwit-feed exports: the parts of Godwit that run wherever JavaScript does.
export { GodwitError } from "../../src/errors.js";
export * from "../../src/formats/portable.js";
export { MEDIA_TYPES, type ServeOptions, serveFeed } from "../../src/publish/serve.js";
export { type FeedState, nextModified, stateAt } from "../../src/publish/state.js";
