import type { Notice, NoticeAnswer, Subscription } from "../reader/types.js";
import { type Line, styled } from "./output.js";
import { labelled } from "./table.js";
import { feedName } from "./wording.js";

export const ANSWERS = {
  same: "it is the same feed: follow it there, and keep its history",
  new: "subscribe to the other feed, and keep the old one's entries",
  stay: "pause the subscription at its old address",
};

export const OFFER_ANSWERS = {
  page: "go on from the page that the notice offers",
  feed: "go on from the feed that the notice offers",
};

export const answerLines = (answers: Partial<Record<NoticeAnswer, string>> = ANSWERS): string[] =>
  Object.entries(answers).map(([answer, meaning]) => `  ${answer.padEnd(5)} ${meaning}`);

export function noticeLines({ id, feedId, kind, message, offers }: Notice): Line[] {
  return [
    ...labelled("yellow", `Notice ${id} (${kind === "undelivered" ? kind : `${kind}, feed ${feedId}`}): `, message),
    ...offers.flatMap(({ url, title, selector, latest = [] }) => [
      `  Its site offers ${selector ? "the page " : ""}${url}${title ? ` (${title})` : ""}`,
      ...latest.slice(0, 3).map((post) => `    ${post}`),
    ]),
  ];
}

/** The commands that deal with a notice. */
export function noticeHint({ id, feedId, kind, offers }: Notice): Line {
  const offered = [...new Set(offers.map(({ selector }) => (selector ? "page" : "feed")))].join("|");
  if (offered)
    return styled("dim", `  godwit answer ${id} ${offered}, godwit dismiss ${id} or godwit remove ${feedId}`);
  if (kind === "undelivered")
    return styled("dim", `  godwit destinations deliveries, godwit destinations retry NAME or godwit dismiss ${id}`);
  if (kind === "different-feed") return styled("dim", `  godwit answer ${id} same|new|stay`);
  const mend = kind === "failing" ? `edit ${feedId} --url URL` : `resume ${feedId}`;
  return styled("dim", `  godwit dismiss ${id}, godwit ${mend} or godwit remove ${feedId}`);
}

export function describeAnswer(answer: NoticeAnswer, feed: Subscription): string {
  const state = {
    same: "is now at",
    new: "is a new subscription, at",
    stay: "is paused at",
    page: "now follows the page",
    feed: "is now at",
  }[answer];
  return `${feedName(feed)} ${state} ${feed.url}`;
}
