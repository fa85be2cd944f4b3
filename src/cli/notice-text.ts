import type { Notice, NoticeAnswer, Subscription } from "../reader/types.js";
import { type Line, styled } from "./output.js";
import { labelled } from "./table.js";
import { feedName } from "./wording.js";

export const ANSWERS: Record<NoticeAnswer, string> = {
  same: "it is the same feed: follow it there, and keep its history",
  new: "subscribe to the other feed, and keep the old one's entries",
  stay: "pause the subscription at its old address",
};

export const answerLines = (): string[] =>
  Object.entries(ANSWERS).map(([answer, meaning]) => `  ${answer.padEnd(5)} ${meaning}`);

export function noticeLines({ id, feedId, kind, message, offers }: Notice): Line[] {
  return [
    ...labelled("yellow", `Notice ${id} (${kind}, feed ${feedId}): `, message),
    ...offers.map(({ url, title }) => `  Its site offers ${url}${title ? ` (${title})` : ""}`),
  ];
}

/** The commands that deal with a notice. */
export function noticeHint({ id, feedId, kind }: Notice): Line {
  if (kind === "different-feed") return styled("dim", `  godwit answer ${id} same|new|stay`);
  const mend = kind === "failing" ? `edit ${feedId} --url URL` : `resume ${feedId}`;
  return styled("dim", `  godwit dismiss ${id}, godwit ${mend} or godwit remove ${feedId}`);
}

export function describeAnswer(answer: NoticeAnswer, feed: Subscription): string {
  const state = { same: "is now at", new: "is a new subscription, at", stay: "is paused at" }[answer];
  return `${feedName(feed)} ${state} ${feed.url}`;
}
