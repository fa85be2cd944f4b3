import type { Signer } from "../reader/accounts/types.js";
import type { HtmlOptions } from "../reader/entries/full.js";

/**
 * Signed addresses of one user's pictures, which need no cookie. They are paths unless `origin` is given.
 * The result also serves as the options of `reader.entry`, `reader.fullEntries` and `reader.entries`.
 */
export type ImageLinks = (
  userId: number,
  origin?: string,
) => Required<Pick<HtmlOptions, "rewriteImage" | "rewriteThumbnail">> & { icon(feedId: number): string };

/** Starts the last part of a link to a picture's small copy. Base64url has no dot. */
export const SMALL = "small.";

export function createImageLinks({ sign }: Signer, base = ""): ImageLinks {
  return (userId, origin = base) => {
    const link = (feedId: number, what: string) => {
      const path = `${userId}/${feedId}/${what}`;
      return `${origin}/images/${sign(path)}/${path}`;
    };
    const rewrite = (prefix: string) => (url: string, feedId: number) =>
      /^https?:/i.test(url) ? link(feedId, prefix + Buffer.from(url).toString("base64url")) : url;
    return {
      rewriteImage: rewrite(""),
      rewriteThumbnail: rewrite(SMALL),
      icon: (feedId) => link(feedId, "icon"),
    };
  };
}
