import { z } from "zod";
import { count, id, maybeText, named } from "./fields.js";
import { foundFeed } from "./subscription.js";

export const noticeKind = z.enum([
  "failing",
  "gone",
  "missing",
  "finished",
  "different-feed",
  "feed-found",
  "undelivered",
]);
export type NoticeKind = z.infer<typeof noticeKind>;

const feedIdentity = z.object({ title: maybeText, id: maybeText, url: z.string() });
export type FeedIdentity = z.infer<typeof feedIdentity>;

/** Is the feed that a subscription's address now leads to the same one? `shared` counts the entries of both. */
export const question = z.object({ current: feedIdentity, other: feedIdentity, shared: count });
export type Question = z.infer<typeof question>;

export const noticeAnswer = z.enum(["same", "new", "stay", "page", "feed"]);
export type NoticeAnswer = z.infer<typeof noticeAnswer>;

export const notice = named("Notice", {
  id,
  feedId: id,
  kind: noticeKind,
  message: z.string(),
  at: z.date(),
  /** Of a `different-feed` notice. */
  question: question.nullable(),
  /** What the subscription could go on with: other feeds of its site, or a page that lists its posts. */
  offers: z.array(foundFeed),
});
export type Notice = z.infer<typeof notice>;
