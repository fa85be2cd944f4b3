// What a full export may hold in the `details` of a publication and of a post. The file may have been edited.
// A check may refuse by throwing.
import { z } from "zod";
import { completeFeed } from "../../formats/write/complete.js";
import { writeFeed } from "../../formats/write/feed.js";
import type { FeedInput } from "../../formats/write/input.js";
import { mintTag, parseTag } from "../../formats/write/tag.js";
import { maybeText } from "../../model/fields.js";
import { publicationSource } from "../../model/publication.js";
import { PUBLISHED_FORMATS } from "../../publish/static.js";
import { checkedPost, checkedSettings, publicAddress } from "./fields.js";

export const time = z.int().min(-8.64e15).max(8.64e15);
const address = z.string().refine((url) => publicAddress(url, "") === url);
const files = z.array(z.looseObject({ url: z.string(), type: z.string().optional(), length: z.number().optional() }));

/** What was adopted has too many shapes to list. It is sound if it can be written. */
const isWritable = (feed: FeedInput) =>
  Object.values(PUBLISHED_FORMATS).every((format) => writeFeed(completeFeed(feed, format), { format }));

export const publicationDetails = z
  .looseObject({
    ...{ endsAt: time, deletedAt: time, movedAt: time, frozen: z.boolean(), exportedTo: z.array(z.string()) },
    ping: z.object({ version: z.string(), at: time, tries: z.int().nonnegative() }),
    movedTo: z.object({ atom: address, rss: address, json: address }),
    authority: z.string().refine((authority) => mintTag({ authority })),
    adopted: z.looseObject({}).refine(isWritable),
  })
  .partial()
  .extend({ title: z.string(), source: publicationSource, updatedAt: time })
  .refine((given) => checkedSettings(given));

/** A feed's id is a tag that Godwit minted, unless the feed was adopted. */
export const hasSoundId = ({ permanentId, details }: { permanentId: string; details: string }): boolean =>
  Boolean(parseTag(permanentId)) || (permanentId !== "" && details.includes('"adopted":{'));

const adoptedPost = z.object({
  ...{ title: z.string(), url: maybeText, html: maybeText, author: maybeText, text: maybeText.optional() },
  enclosures: files,
  adopted: z.looseObject({}).refine((entry) => isWritable({ entries: [entry] })),
});

const frozenPost = z.object({
  copy: z
    .object({
      html: z.string(),
      author: maybeText,
      baseUrl: z.string(),
      image: z.string(),
      enclosures: files,
      updated: time,
    })
    .partial()
    .extend({ title: z.string(), url: maybeText, published: time }),
});

const ownPost = z.looseObject({ text: maybeText.optional() }).refine(({ text, ...rest }) => checkedPost(rest));

export const postDetails = z
  .looseObject({})
  .refine((post) => ("copy" in post ? frozenPost : "adopted" in post ? adoptedPost : ownPost).safeParse(post).success);
