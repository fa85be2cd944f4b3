import type { Services } from "../services.js";
import type { Api } from "./route.js";

/** The signed-in user's published feeds. */
export function publicationRoutes(_api: Api, _services: Services): void {}
