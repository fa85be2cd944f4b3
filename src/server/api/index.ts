import { OpenAPIHono } from "@hono/zod-openapi";
import { invalid } from "../../errors.js";
import { version } from "../../installation.js";
import { limitBody } from "../failures.js";
import type { Services } from "../services.js";
import { accountRoutes } from "./accounts.js";
import { articleRoutes } from "./articles.js";
import { authenticate } from "./authentication.js";
import { destinationRoutes } from "./destinations.js";
import { entryRoutes } from "./entries.js";
import { eventRoute } from "./events.js";
import { feedRoutes } from "./feeds.js";
import { publicationRoutes } from "./publications.js";
import { queryRoutes } from "./queries.js";
import type { Api } from "./route.js";
import { sessionRoutes, signInRoutes } from "./session.js";
import { tagRoutes } from "./tags.js";
import { transferRoutes } from "./transfer.js";

const signedInRoutes = (services: Services) => [
  ...sessionRoutes(services),
  ...accountRoutes(services),
  ...feedRoutes(services),
  ...entryRoutes(services),
  eventRoute(services),
  ...transferRoutes(services),
  ...publicationRoutes(services),
  ...queryRoutes(services),
  ...articleRoutes(services),
  ...tagRoutes(),
  ...destinationRoutes,
];

export type AnyRoute = Awaited<ReturnType<typeof signInRoutes | typeof signedInRoutes>>[number];

/** The REST API, to be mounted at `/api/v1`. */
export async function createApi(services: Services): Promise<Api> {
  const api: Api = new OpenAPIHono({
    defaultHook(result) {
      const issue = result.success ? undefined : result.error.issues[0];
      if (issue) throw invalid(`${issue.path.join(".") || result.target}: ${issue.message}`);
    },
  });
  const limit = limitBody(1);

  for (const route of await signInRoutes(services)) route.addTo(api);
  // Whatever is added below this line is for signed-in users only.
  api.use(authenticate(services));
  api.use((c, next) => (/^\/api\/v1\/import(\/|$)/.test(c.req.path) ? next() : limit(c, next)));
  api.use(async (c, next) => {
    await next();
    if (c.req.method !== "GET") services.activity.tell(c.var.reader.userId, "changed");
  });

  for (const route of signedInRoutes(services)) route.addTo(api);

  api.openAPIRegistry.registerComponent("securitySchemes", "appPassword", { type: "http", scheme: "bearer" });
  api.doc31("/openapi.json", (c) => ({
    openapi: "3.1.0",
    info: { title: "Godwit", version },
    servers: [{ url: `${c.var.origin}/api/v1` }],
    security: [{ appPassword: [] }],
  }));
  return api;
}
