import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const escaped = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const tag = (name, text) => (text == null ? "" : `<${name}>${escaped(text)}</${name}>`);

/** An item from a name alone, or from its fields: `id`, `title`, `url`, `date`, `body`, `author`, `extra`. */
export function item(given, overrides = {}) {
  if (typeof given !== "string") return given;
  return {
    id: `id-${given}`,
    title: given,
    url: `https://example.org/${given}`,
    body: `The text of ${given}.`,
    ...overrides,
  };
}

export function rss(items, { title = "Garden Notes", site = "https://example.org/", extra = "" } = {}) {
  const entries = items
    .map((given) => item(given))
    .map(({ id, title, url, date, body, author, extra = "" }) => {
      const guid = id == null ? "" : `<guid isPermaLink="false">${escaped(id)}</guid>`;
      const rest =
        tag("pubDate", date && new Date(date).toUTCString()) + tag("description", body) + tag("author", author);
      return `<item>${guid}${tag("title", title)}${tag("link", url)}${rest}${extra}</item>`;
    });
  const itunes = 'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"';
  return `<rss version="2.0" ${itunes}><channel>${tag("title", title)}${tag("link", site)}${extra}${entries.join("")}</channel></rss>`;
}

export function atom(
  items,
  { id = "tag:example.org,2024:feed", title = "Garden Notes", site = "https://example.org/", extra = "" } = {},
) {
  const link = (url) => (url ? `<link href="${escaped(url)}"/>` : "");
  const entries = items
    .map((given) => item(given))
    .map(({ id, title, url, date, body, extra = "" }) => {
      const content = body == null ? "" : `<content type="html">${escaped(body)}</content>`;
      return `<entry>${tag("id", id)}${tag("title", title)}${link(url)}${tag("published", date && new Date(date).toISOString())}${content}${extra}</entry>`;
    });
  return `<feed xmlns="http://www.w3.org/2005/Atom">${tag("id", id)}${tag("title", title)}${link(site)}${extra}${entries.join("")}</feed>`;
}

export const redirect = (status, location) => ({ status, headers: { location } });
export const xmlRedirect = (location = "") => `<redirect><newLocation>${location}</newLocation></redirect>`;

/** An answer as `set` takes it, in full. A matching `etag` header makes it a 304, unless it is `unconditional`. */
export function toResponse(given, request) {
  const plain = typeof given === "string" || given instanceof Uint8Array;
  const answer = plain ? { body: given } : typeof given === "number" ? { status: given } : given;
  const { status = 200, headers = {}, body = "", unconditional } = answer;
  const fresh = status === 200 && headers.etag && headers.etag === request.headers["if-none-match"];
  return fresh && !unconditional ? { status: 304, headers, body: "" } : { status, headers, body };
}

/**
 * A loopback server. `set(path, answer)` takes a body, a status, `{ status, headers, body }`, or a function of the
 * request and response that gives one of those (or nothing, having answered by itself). Unless
 * `keep` is set, it closes with the test.
 */
export async function feedServer({ host = "127.0.0.1", keep = false } = {}) {
  const routes = new Map();
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, method: request.method, headers: request.headers });
    const route = routes.get(request.url) ?? routes.get(request.url.split("?")[0]) ?? 404;
    const given = typeof route === "function" ? await route(request, response) : route;
    if (given === undefined) return;
    const { status, headers, body } = toResponse(given, request);
    response.writeHead(status, headers).end(body);
  });
  await new Promise((resolve) => server.listen(0, host, resolve));
  const origin = `http://${host}:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  if (!keep) onTestFinished(close);
  return {
    origin,
    requests,
    close,
    url: (path) => origin + path,
    set(path, answer) {
      routes.set(path, answer);
      return origin + path;
    },
  };
}
