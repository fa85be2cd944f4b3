// The types of `reader.publications`.
import type { z } from "zod";
import type { Feed } from "../../formats/model.js";
import type { newPublication } from "../../model/publication.js";
import type { RedirectRules } from "../../publish/redirect-rules.js";
import type { StaticOptions } from "../../publish/static.js";

export type {
  FeedAddresses,
  MoveCheck,
  MoveOptions,
  NewPost,
  Post,
  PostChanges,
  PostPage,
  Publication,
  PublicationChanges,
  PublicationSettings,
  PublicationSource,
  PublicationStatus,
  Sharing,
} from "../../model/publication.js";

export interface NewPublication extends Omit<z.infer<typeof newPublication>, "adopt"> {
  /** A feed to take over, with its id and its entries: its URL, or what `parseFeed` gave. */
  adopt?: string | Feed;
}

export type StaticExport = Pick<StaticOptions, "baseUrl" | "xmlRedirect">;

export interface Exported {
  /** File names. */
  written: string[];
  unchanged: string[];
  /** Lines that make the host answer 301 or 410 for the moved and deleted feeds, where there are any. */
  rules?: RedirectRules;
}
