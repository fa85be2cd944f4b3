import { z } from "zod";
import { id, maybeDate, maybeText, named } from "./fields.js";

/** What lists carry: plain text, no HTML. */
export const entrySummary = named("EntrySummary", {
  id,
  feedId: id,
  feedTitle: z.string(),
  /** Empty where the publisher gave none. */
  title: z.string(),
  /** Absolute `http` or `https`. */
  url: maybeText,
  author: maybeText,
  excerpt: z.string(),
  /** The picture that a list shows. Over REST, a link to a small copy of it. */
  thumbnail: maybeText,
  /** The date that the publisher states. */
  published: maybeDate,
  arrived: z.date(),
  read: z.boolean(),
  starred: z.boolean(),
  /** The user's own. */
  tags: z.array(z.string()),
  /** Its story came earlier in another of the user's feeds. */
  duplicate: z.boolean(),
  /** The same story in the user's other feeds, earliest first. */
  alsoIn: z.array(z.object({ id, feedId: id, feedTitle: z.string() })),
  /** Seconds of its audio or video that the user has played. */
  position: z.number(),
});
export type EntrySummary = z.infer<typeof entrySummary>;

const optionalText = z.string().optional();
const enclosure = z.object({ url: z.string(), type: optionalText, length: z.number().optional() });

export const fullEntry = named("FullEntry", {
  ...entrySummary.shape,
  /** Safe, with absolute URLs. */
  html: z.string(),
  /** The whole article from the entry's page, as safe HTML, once it has been fetched. */
  articleHtml: maybeText,
  updated: maybeDate,
  /** The publisher has changed its title or text. With `withheld`, it still shows the text that the user kept. */
  edited: z.enum(["shown", "withheld"]).nullable(),
  commentsUrl: maybeText,
  image: maybeText,
  authors: z.array(z.object({ name: optionalText, email: optionalText, url: optionalText })),
  categories: z.array(z.object({ term: z.string(), scheme: optionalText, label: optionalText })),
  enclosures: z.array(enclosure),
  /** The kinds of its enclosures, as `has:` finds them. */
  has: z.array(z.enum(["audio", "video", "image"])),
  /** The enclosures that are not pictures, which `html` shows already. */
  attachments: z.array(z.object({ ...enclosure.shape, kind: z.enum(["audio", "video", "file"]), name: z.string() })),
});
export type FullEntry = z.infer<typeof fullEntry>;

/** An entry as its publisher had it at one time. */
export const entryVersion = named("EntryVersion", {
  title: z.string(),
  url: maybeText,
  /** Safe, with absolute URLs. */
  html: z.string(),
  /** When Godwit first saw it. */
  seenAt: z.date(),
});
export type EntryVersion = z.infer<typeof entryVersion>;
