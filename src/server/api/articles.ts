import type { Services } from "../services.js";
import type { Api } from "./route.js";

/** Whole articles and backfill. */
export function articleRoutes(_api: Api, _services: Services): void {}
