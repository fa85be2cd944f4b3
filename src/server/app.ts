// Puts every route of the server together.
import { Hono } from "hono";
import { routePath } from "hono/route";
import { SECOND } from "../duration.js";
import { GodwitError } from "../errors.js";
import { authenticate, ownerOnly } from "./api/authentication.js";
import { createApi } from "./api/index.js";
import { basePathOf } from "./base-path.js";
import { answerFailure } from "./failures.js";
import { createImageLinks, imageRoutes } from "./images.js";
import type { Metrics } from "./metrics.js";
import { openIdRoutes } from "./open-id.js";
import { readProxyHeaders } from "./proxy-headers.js";
import { pushRoutes } from "./push.js";
import type { App, Services } from "./services.js";
import { feverRoutes } from "./sync/fever/index.js";
import { googleRoutes } from "./sync/google/index.js";
import { webAppRoutes } from "./web-app.js";

export async function createApp(
  given: Omit<Services, "imageLinks">,
  { metrics, trustProxy, webFolder }: { metrics: Metrics; trustProxy: boolean; webFolder: string },
): Promise<App> {
  const { reader, log } = given;
  const imageSigner = await reader.accounts.signer("images");
  const base = basePathOf(reader.accounts.publicUrl);
  const services = { ...given, imageLinks: createImageLinks(imageSigner, base) };
  const app: App = new Hono();

  app.onError((error, c) => answerFailure(c, error, log));
  app.notFound((c) => answerFailure(c, new GodwitError("not-found", "There is nothing at this address."), log));
  app.use(readProxyHeaders(reader.accounts.publicUrl, trustProxy, given.singleSignOn));
  app.use(async (c, next) => {
    const start = performance.now();
    await next();
    // The route's pattern, since a path or a query can hold a secret.
    const [route, status, ms] = [routePath(c), c.res.status, performance.now() - start];
    metrics.request(route, status, ms / SECOND);
    const line = { method: c.req.method, route, status, ms: Math.round(ms), client: c.var.client };
    log[status >= 400 ? "info" : "debug"](line, "request");
  });

  app.get("/healthz", async (c) => {
    c.header("Cache-Control", "no-store");
    return reader.accounts.user().then(
      () => c.text("ok\n"),
      () => c.text("The database does not answer.\n", 503),
    );
  });
  app.get("/metrics", authenticate(services), ownerOnly, async (c) =>
    c.body(await metrics.text(await reader.accounts.feedTotals()), 200, {
      "Content-Type": "text/plain; version=0.0.4; charset=utf-8",
    }),
  );
  app.route("/api/v1", await createApi(services));
  openIdRoutes(app, services);
  imageRoutes(app, services, imageSigner);
  // Published feeds, at /feeds/NAME.atom, .rss and .json.
  app.get("/feeds/:file{[^/]+\\.[a-zA-Z]+}", async (c) => {
    const response = await reader.publications.respond(c.req.param("file"), c.req.raw);
    if (!response) return c.notFound();
    // So that a page on any site can show the headlines.
    response.headers.set("access-control-allow-origin", "*");
    return response;
  });
  pushRoutes(app, services);
  googleRoutes(app, services);
  feverRoutes(app, services);
  webAppRoutes(app, webFolder, base);
  return app;
}
