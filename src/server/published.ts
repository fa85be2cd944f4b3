import type { App, Services } from "./services.js";

/** Published feeds, at `/feeds/NAME.atom`, `.rss` and `.json`. */
export function publishedRoutes(_app: App, _services: Services): void {}
