// Published feeds and their posts. The reader checks lengths and forms, and says what is wrong in words for the user.
import { z } from "zod";
import { count, id, maybeDate, maybeText, named } from "./fields.js";

const milliseconds = (about: string) => z.number().nullable().describe(about);

/** What a feed holds: the user's own posts, or the stars or a folder of the subscriptions marked shareable. */
export const publicationSource = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("posts") }),
  z.strictObject({ kind: z.literal("stars") }),
  z.strictObject({ kind: z.literal("folder"), folder: z.string() }),
]);
export type PublicationSource = z.infer<typeof publicationSource>;

/** A feed's address in each of its formats. */
const feedAddresses = z.object({ atom: z.string(), rss: z.string(), json: z.string() });
export type FeedAddresses = z.infer<typeof feedAddresses>;

/** What can be said of a published feed, and changed. `null` is "none". */
const publicationSettings = z.strictObject({
  title: z.string(),
  description: maybeText,
  /** The feed's own site. Readers are given the authority's home page where there is none. */
  siteUrl: maybeText,
  /** A name. */
  author: maybeText,
  /** A language tag, such as `en-GB`. */
  language: maybeText,
  /** A WebSub hub's URL. */
  hub: maybeText,
  /** The URL at which readers register with an RSS cloud. */
  cloud: maybeText,
  /** Where the cloud takes pings, if not at `ping` beside that URL. */
  cloudPing: maybeText,
  deleteAfter: milliseconds("Milliseconds from the finish to the deletion"),
});
export type PublicationSettings = z.infer<typeof publicationSettings>;

/** A published feed, as it is at this moment. */
export const publication = named("Publication", {
  name: z.string(),
  /** Its permanent id: a tag URI, or the id of the feed that it took over. */
  id: z.string(),
  status: z.enum(["live", "moved", "finished", "deleted"]),
  ...publicationSettings.shape,
  source: publicationSource,
  /** Whole URLs where the public URL is set, else paths that start with `/feeds/`. */
  urls: feedAddresses,
  movedTo: feedAddresses.nullable(),
  /** Whether it has moved to files that this Godwit exports, so that it is still written and edited here. */
  movedToExport: z.boolean(),
  /** When it finishes, or finished. */
  endsAt: maybeDate,
  /** When it is deleted, or was. */
  deletesAt: maybeDate,
  /** Why the hub or the cloud has not been told of the last change. */
  pingError: maybeText,
  createdAt: z.date(),
  updatedAt: z.date(),
});
export type Publication = z.infer<typeof publication>;
export type PublicationStatus = Publication["status"];

const plans = publicationSettings.extend({
  /** `null` calls a planned finish off. */
  endsIn: milliseconds("Milliseconds from now to the finish"),
});

export const publicationChanges = plans
  .extend({
    /** Another folder, for a feed that publishes one. */
    folder: z.string(),
  })
  .partial();
export type PublicationChanges = z.infer<typeof publicationChanges>;

/** It needs a title and an authority, unless it adopts a feed. */
export const newPublication = plans
  .extend({
    /** Letters, digits, dashes and underscores, 64 at most. Kept in lower case, and never used again. */
    name: z.string(),
    /** A domain name or an e-mail address of yours, for the permanent ids. */
    authority: z.string(),
    /** Posts unless given. */
    source: publicationSource,
    adopt: z.string().describe("The URL of a feed to take over, with its id and its entries"),
  })
  .partial()
  .required({ name: true });

export const moveOptions = z
  .strictObject({
    /**
     * Whether each format goes to the URL with its own ending. Unless given, it does where the URL ends as a Godwit's
     * does: in `/feeds/ANY.atom` or in the feed's own `NAME.atom`, or likewise `.rss` or `.json`.
     */
    eachFormat: z.boolean(),
    force: z.boolean().describe("Move without checking that the feed is at the new address"),
  })
  .partial();
export type MoveOptions = z.infer<typeof moveOptions>;

/** What subscribers would find at a feed's new address. */
export const moveCheck = z.object({
  movedTo: feedAddresses,
  /** Each is a reason to refuse the move. */
  errors: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type MoveCheck = z.infer<typeof moveCheck>;

const enclosure = z.strictObject({ url: z.string(), type: z.string().optional(), length: count.optional() });

const written = z.strictObject({
  title: z.string(),
  url: maybeText,
  /** An own post's is as it was written: text to edit, not safe to put in a page. */
  html: maybeText,
  /** Plain text as it was typed, from which `html` is made. Null where the post was written as HTML. */
  text: maybeText,
  author: maybeText,
  /** Audio, video or other files. `length` is in bytes. */
  enclosures: z.array(enclosure),
});

/** An entry of a published feed. */
export const post = named("Post", {
  id,
  /** The id that readers see. */
  permanentId: z.string(),
  ...written.shape,
  published: z.date(),
  updated: z.date(),
});
export type Post = z.infer<typeof post>;

/** Give `html` or `text`, not both. */
export const postChanges = written
  .extend({ published: z.iso.datetime({ offset: true }).transform((text) => new Date(text)) })
  .partial();
export type PostChanges = z.infer<typeof postChanges>;

export const newPost = postChanges.required({ title: true }).extend({
  key: z.string().optional().describe("Any random text. Sent again, it gives the post that it made, and no second one"),
});
export type NewPost = z.infer<typeof newPost>;

/** `cursor` leads to the next page, and is null on the last. */
export const postPage = z.object({
  items: z.array(post),
  cursor: maybeText,
  unlisted: count.optional().describe("How many posts are kept but past what the feed lists, if any are"),
});
export type PostPage = z.infer<typeof postPage>;

/** How much of a shareable subscription's entries becomes public. */
export const sharing = named("Sharing", {
  feedId: id,
  title: z.string(),
  /** Whether links, texts and files go out. If not, only titles and the home page of the feed's host do. */
  whole: z.boolean(),
  /** Why, for the user. */
  reason: z.string(),
});
export type Sharing = z.infer<typeof sharing>;
