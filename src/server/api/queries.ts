import type { Services } from "../services.js";
import type { Api } from "./route.js";

/** Saved searches and rules. */
export function queryRoutes(_api: Api, _services: Services): void {}
