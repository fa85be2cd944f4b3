// Lists, answers and dismisses notices.

import { GodwitError, invalid } from "../../errors.js";
import { answerQuestion } from "../../lifecycle/decisions.js";
import { closeNotices, noticesOf } from "../../store/notices.js";
import type { Session } from "../../store/store.js";
import { subscriptionsAt } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { locate } from "../outgoing.js";
import { refresh } from "../refresh/refresh.js";
import { writeChange } from "../refresh/write-plans.js";
import { startSubscription } from "../subscriptions/create.js";
import { edit } from "../subscriptions/edit.js";
import { feed, findSubscription } from "../subscriptions/list.js";
import type { Notice, NoticeAnswer, Subscription } from "../types.js";

export const notices = ({ store, userId }: Context): Promise<Notice[]> => noticesOf(store, userId);

async function findNotice(session: Session, userId: number, id: number): Promise<Notice> {
  const found = (await noticesOf(session, userId)).find((notice) => notice.id === id);
  if (!found) throw new GodwitError("not-found", `There is no open notice ${id}.`);
  return found;
}

export async function dismiss({ store, userId }: Context, id: number): Promise<void> {
  await store.write([userId], async (session) => {
    const { feedId, kind } = await findNotice(session, userId, id);
    if (kind === "different-feed")
      throw new GodwitError("conflict", `Notice ${id} is a question: answer it with same, new or stay.`);
    await closeNotices(session, feedId, [kind]);
  });
}

/** Goes on from the notice's first offer of that kind, with the same subscription. */
async function takeOffer(context: Context, id: number, kind: "page" | "feed"): Promise<Subscription> {
  const { feedId, offers } = await findNotice(context.store, context.userId, id);
  const page = kind === "page";
  const offer = offers.find(({ selector }) => Boolean(selector) === page);
  if (!offer) throw new GodwitError("conflict", `Notice ${id} offers no ${kind}.`);
  await edit(context, feedId, { url: offer.url, page, pageSelector: offer.selector ?? null });
  await refresh(context, { feeds: [feedId] });
  return feed(context, feedId);
}

export async function answer(context: Context, id: number, given: NoticeAnswer): Promise<Subscription> {
  const { store, userId } = context;
  if (given === "page" || given === "feed") return takeOffer(context, id, given);
  if (!["same", "new", "stay"].includes(given)) throw invalid("The answer must be same, new, stay, page or feed.");
  const { feedId, kind, question } = await findNotice(store, userId, id);
  if (!question) throw new GodwitError("conflict", `Notice ${id} says that a feed is ${kind}, and asks no question.`);
  const { url, title } = question.other;
  const staysPrivate = (await findSubscription(context, feedId)).private && (await locate(context, url)) !== "public";

  const goOnWith = await store.write([userId], async (session) => {
    await findNotice(session, userId, id);
    const now = context.now();
    const old = await findSubscription(context, feedId, session);
    const change = answerQuestion(old, question, given, now);
    if (given === "same") change.next.private = staysPrivate;
    await writeChange(session, old, change, now);
    if (given !== "new") return old.id;
    const others = (await subscriptionsAt(session, userId, url)).filter((other) => other.id !== old.id);
    const existing = others.find(({ role, status }) => role === "feed" && status !== "finished");
    if (existing) return existing.id;
    const { folder, credentials, siteHeaders } = old;
    const fresh = { userId, url, title, folder, credentials, siteHeaders, private: staysPrivate };
    return (await startSubscription(session, fresh, now)).id;
  });
  if (given !== "stay") await refresh(context, { feeds: [goOnWith] });
  return feed(context, goOnWith);
}
