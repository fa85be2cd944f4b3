import type { Signer } from "../reader/accounts/types.js";

/**
 * Signed addresses of one user's pictures, which need no cookie. They are paths unless `origin` is given.
 * The result also serves as the `HtmlOptions` of `reader.entry` and `reader.fullEntries`.
 */
export type ImageLinks = (
  userId: number,
  origin?: string,
) => { rewriteImage(url: string, feedId: number): string; icon(feedId: number): string };

export function createImageLinks({ sign }: Signer): ImageLinks {
  return (userId, origin = "") => {
    const link = (feedId: number, what: string) => {
      const path = `${userId}/${feedId}/${what}`;
      return `${origin}/images/${sign(path)}/${path}`;
    };
    return {
      rewriteImage: (url, feedId) =>
        /^https?:/i.test(url) ? link(feedId, Buffer.from(url).toString("base64url")) : url,
      icon: (feedId) => link(feedId, "icon"),
    };
  };
}
