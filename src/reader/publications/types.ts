export type PublicationStatus = "live" | "moved" | "finished" | "deleted";

/** What a feed holds: the user's own posts, or the stars or a folder of the subscriptions marked shareable. */
export type PublicationSource = { kind: "posts" } | { kind: "stars" } | { kind: "folder"; folder: string };

/** A feed's address in each of its formats. */
export interface FeedAddresses {
  atom: string;
  rss: string;
  json: string;
}

/** What can be said of a published feed, and changed. `null` is "none". */
export interface PublicationSettings {
  title: string;
  description: string | null;
  /** The feed's own site. Readers are given the authority's home page where there is none. */
  siteUrl: string | null;
  /** A name. */
  author: string | null;
  /** A language tag, such as `en-GB`. */
  language: string | null;
  /** A WebSub hub's URL. */
  hub: string | null;
  /** The URL at which readers register with an RSS cloud. */
  cloud: string | null;
  /** Where the cloud takes pings, if not at `ping` beside that URL. */
  cloudPing: string | null;
  /** Milliseconds from the finish to the deletion. */
  deleteAfter: number | null;
}

/** A published feed, as it is at this moment. */
export interface Publication extends PublicationSettings {
  name: string;
  /** Its permanent id, a tag URI. */
  id: string;
  source: PublicationSource;
  status: PublicationStatus;
  /** Whole URLs where the public URL is set, else paths that start with `/feeds/`. */
  urls: FeedAddresses;
  movedTo: FeedAddresses | null;
  /** When it finishes, or finished. */
  endsAt: Date | null;
  /** When it is deleted, or was. */
  deletesAt: Date | null;
  /** Why the hub or the cloud has not been told of the last change. */
  pingError: string | null;
  createdAt: Date;
  updatedAt: Date;
}

export interface PublicationChanges extends Partial<PublicationSettings> {
  /** Milliseconds from now to the finish. `null` calls a planned finish off. */
  endsIn?: number | null;
  /** Another folder, for a feed that publishes one. */
  folder?: string;
}

export interface NewPublication extends Omit<PublicationChanges, "folder"> {
  /** Letters, digits, dashes and underscores, 64 at most. Kept in lower case, and never used again. */
  name: string;
  title: string;
  /** A domain name or an e-mail address of yours, for the permanent ids. */
  authority: string;
  /** Posts unless given. */
  source?: PublicationSource;
}

/** An entry of a published feed. */
export interface Post {
  id: number;
  /** The id that readers see, a tag URI. */
  permanentId: string;
  title: string;
  url: string | null;
  /** An own post's is as it was written: text to edit, not safe to put in a page. */
  html: string | null;
  author: string | null;
  published: Date;
  updated: Date;
}

export type PostChanges = Partial<Pick<Post, "title" | "url" | "html" | "author">>;
export type NewPost = PostChanges & { title: string };

export interface MoveOptions {
  /**
   * Whether each format goes to the URL with its own ending. Unless given, it does where the URL ends as a Godwit's
   * does: in `/feeds/ANY.atom` or in the feed's own `NAME.atom`, or likewise `.rss` or `.json`.
   */
  eachFormat?: boolean;
}

/** File names. */
export interface Exported {
  written: string[];
  unchanged: string[];
}

export interface PostPage {
  items: Post[];
  /** Leads to the next page; null on the last. */
  cursor: string | null;
}
