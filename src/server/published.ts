import type { App, Services } from "./services.js";

/** Published feeds, at `/feeds/NAME.atom`, `.rss` and `.json`. */
export function publishedRoutes(app: App, { reader }: Services): void {
  app.get("/feeds/:file{[^/]+\\.[a-zA-Z]+}", async (c) => {
    const response = await reader.publications.respond(c.req.param("file"), c.req.raw);
    if (!response) return c.notFound();
    // So that a page on any site can show the headlines.
    response.headers.set("access-control-allow-origin", "*");
    return response;
  });
}
