// Fetches the whole article of a new entry, for a feed whose settings ask for that.
import { articleSource } from "../../store/articles.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { downloadArticle } from "../articles/fetch-article.js";
import { keepArticle } from "../articles/store-article.js";
import { applyRules } from "../rules/apply.js";
import type { JobHandler } from "./job.js";

export const fetchArticleJob: JobHandler<"fetch-article"> = {
  polite: true,
  async run(context, { entryId: id, isNew }, signal) {
    const { store, userId } = context;
    const entry = await articleSource(store, userId, id);
    const [feed] =
      entry && !entry.read && !entry.hasArticle ? await subscriptionsById(store, [entry.subscriptionId]) : [];
    if (!feed?.settings.fullText || feed.role !== "feed" || feed.status === "paused") return undefined;
    const article = await downloadArticle(context, id, signal);
    await store.write([userId], async (session) => {
      if (!(await keepArticle(session, userId, id, article))) return;
      // A search now sees the article, and so must the rules.
      await applyRules(session, [{ subscription: feed, added: [id], kind: isNew ? "new" : "backfill" }], context.now());
    });
    return undefined;
  },
};
