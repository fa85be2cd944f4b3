// The methods of `reader.accounts`: all that these files export.
export * from "./identities.js";
export * from "./open-id.js";
export { /** Each purpose has its own key. */ signer } from "./secrets.js";
export * from "./tokens.js";
export * from "./users.js";
