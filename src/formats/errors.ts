import { GodwitError } from "../errors.js";

/** What a document is instead of a feed, or which limit it passes. */
export type FeedErrorCode =
  "html-page" | "opml" | "xml-redirect" | "empty" | "not-a-feed" | "too-large" | "too-deep" | "unsupported-encoding";

/** Thrown by `parseFeed` for a document that cannot be read as a feed. */
export class FeedError extends GodwitError {
  override readonly name: string = "FeedError";
  declare readonly code: FeedErrorCode;
  /** For `xml-redirect`: where the feed went. Left out when the redirect says that the feed is gone. */
  declare readonly location?: string;

  constructor(code: FeedErrorCode, message: string, options?: { location?: string | undefined; cause?: unknown }) {
    super(code, message, options);
    if (options?.location) this.location = options.location;
  }
}
