// The image proxy, so that publishers do not see who reads, and the signed links to it.
import type { Context } from "hono";
import { SECOND } from "../duration.js";
import { GodwitError } from "../errors.js";
import type { Signer } from "../reader/accounts/secrets.js";
import type { Picture } from "../reader/images/pictures.js";
import type { App, Services } from "./services.js";

/** A browser has only six connections, and icons of dead sites must not hold them. */
export const ICON_WAIT = { patience: 2 * SECOND };

/** Starts the last part of a link to a picture's small copy. Base64url has no dot. */
const SMALL = "small.";

export type ImageLinks = ReturnType<typeof createImageLinks>;

/**
 * Signed addresses of one user's pictures, which need no cookie. They are paths unless `origin` is given.
 * The result also serves as the options of `reader.entry`, `reader.fullEntries` and `reader.entries`.
 */
export function createImageLinks({ sign }: Signer, base: string) {
  return (userId: number, origin = base) => {
    const link = (feedId: number, what: string) => {
      const path = `${userId}/${feedId}/${what}`;
      return `${origin}/images/${sign(path)}/${path}`;
    };
    const rewrite = (prefix: string) => (url: string, feedId: number) =>
      /^https?:/i.test(url) ? link(feedId, prefix + Buffer.from(url).toString("base64url")) : url;
    return {
      rewriteImage: rewrite(""),
      rewriteThumbnail: rewrite(SMALL),
      icon: (feedId: number) => link(feedId, "icon"),
    };
  };
}

/** 204 for none, which a browser does not log as an error. */
export function sendPicture(c: Context, picture: Picture | null): Response {
  if (!picture) return c.body(null, 204, { "Cache-Control": "no-store" });
  return c.body(picture.bytes as Uint8Array<ArrayBuffer>, 200, {
    "Content-Type": picture.type,
    "Cache-Control": "private, max-age=604800",
    // An SVG that is opened by itself must not run as this origin.
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
  });
}

export function imageRoutes(app: App, { reader }: Services, { verify }: Signer): void {
  app.get("/images/:signature/:user/:feed/:what", async (c) => {
    const { signature, user, feed, what } = c.req.param();
    if (!verify(`${user}/${feed}/${what}`, signature)) throw new GodwitError("not-found", "There is no such picture.");
    const { images } = await reader.as(Number(user));
    if (what === "icon") return sendPicture(c, await images.icon(Number(feed), ICON_WAIT));
    const url = Buffer.from(what.replace(SMALL, ""), "base64url").toString();
    const fetch = what.startsWith(SMALL) ? images.thumbnail : images.fetch;
    return sendPicture(c, await fetch(Number(feed), url, c.req.raw.signal));
  });
}
