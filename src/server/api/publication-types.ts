import type * as P from "../../reader/publications/types.js";
import type { Json } from "./types.js";

export type {
  FeedAddresses,
  NewPost,
  NewPublication,
  PostChanges,
  PublicationChanges,
  PublicationSource,
  PublicationStatus,
} from "../../reader/publications/types.js";
export type Publication = Json<P.Publication>;
export type Post = Json<P.Post>;

/** The routes of published feeds, in the manner of `Routes`. What a feed's status rules out is a 409. */
export interface PublicationRoutes {
  /** Oldest first, deleted ones too. */
  "GET /publications": { answer: Publication[] };
  /** A name that is or was in use is a 409. */
  "POST /publications": { body: P.NewPublication; answer: Publication };
  "GET /publications/{name}": { answer: Publication };
  "PATCH /publications/{name}": { body: P.PublicationChanges; answer: Publication };
  "POST /publications/{name}/finish": { answer: Publication };
  "POST /publications/{name}/move": { body: { url: string } & P.MoveOptions; answer: Publication };
  /** Tells the hub and the cloud now. A failure is in `pingError`. */
  "POST /publications/{name}/ping": { answer: Publication };
  /** For good: its posts are erased, and its addresses answer 410. */
  "DELETE /publications/{name}": object;

  /** Newest first; `limit` is 50 unless given. Of stars or a folder: what the feed shows now, which cannot be edited. */
  "GET /publications/{name}/posts": { query: { limit?: number; cursor?: string }; answer: Json<P.PostPage> };
  /** Only to a live feed of posts. */
  "POST /publications/{name}/posts": { body: P.NewPost; answer: Post };
  /** In a finished feed too. */
  "PATCH /publications/{name}/posts/{id}": { body: P.PostChanges; answer: Post };
  "DELETE /publications/{name}/posts/{id}": object;
}
