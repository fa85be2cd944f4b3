import type { App, Services } from "./services.js";

/** Callbacks for WebSub hubs and RSS clouds. */
export function pushRoutes(_app: App, _services: Services): void {}
