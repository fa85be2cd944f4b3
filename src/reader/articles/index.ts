import { type Context, lazy } from "../context.js";
import type { FeedRef, FullEntry, HtmlOptions } from "../types.js";
import type { Backfill, BackfillOptions } from "./types.js";

/** More than a feed's own document gives: whole articles, and older entries. */
export interface Articles {
  /**
   * Fetches an entry's page, anew if it has been before, and keeps its main content as `articleHtml`.
   * A failure says why, and changes nothing.
   */
  fetch(entry: number, options?: HtmlOptions): Promise<FullEntry>;
  /** Follows a feed's links to its older entries, which arrive as read. It throws only if it cannot begin. */
  backfill(feed: FeedRef, options?: BackfillOptions): Promise<Backfill>;
}

export function articles(context: Context): Articles {
  return {
    fetch: lazy(context, "fetchArticle", () => import("./fetch-article.js")),
    backfill: lazy(context, "backfill", () => import("./backfill.js")),
  };
}
