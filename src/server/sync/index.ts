import type { App, Services } from "../services.js";
import { READROPS_BASE } from "./call.js";
import { feverRoutes } from "./fever/index.js";
import { googleRoutes } from "./google/index.js";

const GOOGLE_BASES = ["", READROPS_BASE].flatMap((base) => [base, `${base}/api/greader.php`]);

/** The Google Reader API at the root, and Fever at `/fever/`. Both also answer where FreshRSS has them. */
export function syncRoutes(app: App, services: Services): void {
  // Apps append their paths to the address as it was typed, closing slash and all.
  app.use((c, next) => {
    if (!/^(\/api\/greader\.php)?\/\/(accounts|reader)\//.test(c.req.path)) return next();
    const url = new URL(c.req.url);
    url.pathname = url.pathname.replace("//", "/");
    const { method, headers, body } = c.req.raw;
    return Promise.resolve(app.fetch(new Request(url, { method, headers, body, duplex: "half" }), c.env));
  });
  googleRoutes(app, services, GOOGLE_BASES);
  feverRoutes(app, services, ["/fever", "/fever/", "/api/fever.php", "/api/fever.php/"]);
}
