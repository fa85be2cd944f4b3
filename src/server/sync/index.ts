import type { App, Services } from "../services.js";

/** The Google Reader API at the root, and Fever at `/fever/`. */
export function syncRoutes(_app: App, _services: Services): void {}
