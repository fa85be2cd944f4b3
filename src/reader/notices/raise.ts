// Stores a notice, and an entry that shows it in phone apps.
import { escapeHtml } from "../../formats/escape.js";
import { nameOf } from "../../lifecycle/change.js";
import type { NewNotice } from "../../lifecycle/types.js";
import type { Notice, NoticeKind } from "../../model/notice.js";
import { insertEntries } from "../../store/entry-writes.js";
import { closeNotices, insertNotice } from "../../store/notices.js";
import type { Session } from "../../store/store.js";
import {
  insertSubscription,
  recountUnread,
  type StoredSubscription,
  subscriptionsOf,
} from "../../store/subscriptions.js";

const HEADLINES: Record<NoticeKind, string> = {
  undelivered: "have not arrived",
  failing: "keeps failing",
  "feed-found": "now has a feed",
  gone: "is gone",
  missing: "is missing",
  finished: "has finished",
  "different-feed": "now leads to a different feed",
};

export async function raiseNotice(session: Session, about: StoredSubscription, notice: NewNotice, now: number) {
  await closeNotices(session, about.id, [notice.kind]);
  const raised = await insertNotice(session, about, notice, now);
  await showToApps(session, about, raised, now);
  return raised;
}

/** The built-in feed, made on first use. A notice that is about no feed belongs to it. */
export async function noticesFeed(session: Session, userId: number, now: number): Promise<StoredSubscription> {
  const [existing] = await subscriptionsOf(session, userId, ["notices"]);
  const builtIn = { userId, role: "notices", url: "godwit:notices", title: "Godwit notices", private: false } as const;
  return existing ?? insertSubscription(session, builtIn, now);
}

/** Phone apps know only entries, and ask for ids above the last one: so each notice is a real entry too. */
async function showToApps(session: Session, about: StoredSubscription, { id, kind, message }: Notice, now: number) {
  const subscription = await noticesFeed(session, about.userId, now);
  const subject = kind === "undelivered" ? "Entries that were sent" : `“${nameOf(about)}”`;
  const entry = {
    title: `${subject} ${HEADLINES[kind]}`,
    html: `<p>${escapeHtml(message)}</p>`,
    excerpt: message,
    author: "Godwit",
    ...{ url: null, picture: null, enclosure: null, bodyHash: "", hash: "", details: "{}", keys: [] },
    ...{ published: now, placedAt: now, datedAt: now, read: false },
  };
  await insertEntries(session, [{ subscription, entry, noticeId: id }], now);
  await recountUnread(session, [subscription.id]);
}
