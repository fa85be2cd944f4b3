// Serving under a path, such as /rss. Routes never see that path: it is taken off each request first.
import type { RequestListener } from "node:http";

/** The path of the public address, without a closing slash. Empty at the root. */
export const basePathOf = (publicUrl: string | undefined): string =>
  publicUrl ? new URL(publicUrl).pathname.replace(/\/+$/, "") : "";

/** Godwit's own paths that begin like a likely base, /reader or /feeds. They come so from a proxy that strips it. */
const LOOKS_PREFIXED = /^\/(reader\/(api\/0|atom)\/|feeds\/[^/?]+\.(atom|rss|json)(\?|$))/;

/** A request without the path is served too, as some proxies strip it and health checks do not know it. */
export function underPath(base: string, listener: RequestListener): RequestListener {
  if (!base) return listener;
  return (request, response) => {
    const { url = "" } = request;
    const rest = url.startsWith(base) && !LOOKS_PREFIXED.test(url) ? url.slice(base.length) : undefined;
    // The offline worker controls only what is under the slash.
    if (rest === "" || rest?.startsWith("?"))
      return void response.writeHead(302, { Location: `${base}/${rest}` }).end();
    if (rest?.startsWith("/")) request.url = rest;
    listener(request, response);
  };
}
