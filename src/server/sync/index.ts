import type { App, Services } from "../services.js";
import { feverRoutes } from "./fever/index.js";
import { googleRoutes } from "./google/index.js";

/** The Google Reader API at the root, and Fever at `/fever/`. Both also answer where FreshRSS has them. */
export function syncRoutes(app: App, services: Services): void {
  googleRoutes(app, services, ["", "/api/greader.php"]);
  feverRoutes(app, services, ["/fever", "/fever/", "/api/fever.php"]);
}
