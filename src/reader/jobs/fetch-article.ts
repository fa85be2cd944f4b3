// Fetches the whole article of a new entry, for a feed whose settings ask for that.
import { articleSource } from "../../store/articles.js";
import { rulesOf } from "../../store/rules.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { downloadArticle } from "../articles/fetch-article.js";
import { keepArticle } from "../articles/store-article.js";
import { runRules } from "../rules/apply.js";
import type { JobHandler } from "./job.js";

export const fetchArticleJob: JobHandler<"fetch-article"> = {
  polite: true,
  async run(context, { entryId: id }, signal) {
    const { store, userId } = context;
    const entry = await articleSource(store, userId, id);
    const [feed] =
      entry && !entry.read && !entry.hasArticle ? await subscriptionsById(store, [entry.subscriptionId]) : [];
    if (!feed?.settings.fullText || feed.role !== "feed" || feed.status === "paused") return undefined;
    const article = await downloadArticle(context, id, signal);
    await store.write([userId], async (session) => {
      const source = await keepArticle(session, userId, id, article);
      if (!source) return;
      // A search now sees the article, and so must the rules, but they never undo the user's own mark.
      const rules = (await rulesOf(session, [userId])).filter(({ action }) => source[`${action}At`] === 0);
      await runRules(session, rules, { userId, subscriptionIds: [source.subscriptionId], afterId: id - 1, upToId: id });
    });
    return undefined;
  },
};
