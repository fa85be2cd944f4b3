// A model of Fluent Reader's sync, after its `services/greader.ts` and `services/fever.ts`. It drops no doubles.
import { feverClient, googleClient, idOfItem, state } from "../setup.js";

const [ALL, READ, STARRED] = ["reading-list", "read", "starred"].map(state);

/** It takes the states first, and only then the new items. */
function setStates(entries, unreadIds, starredIds) {
  const [unread, starred] = [unreadIds, starredIds].map((ids) => new Set(ids.map(Number)));
  for (const entry of entries) Object.assign(entry, { read: !unread.has(entry.id), starred: starred.has(entry.id) });
}

export async function fluentReader({ url, appPassword }, fetchLimit = Number.MAX_SAFE_INTEGER) {
  const google = await googleClient(url, "owner", appPassword);
  let [lastId, ot] = [undefined, undefined];

  async function newItems() {
    const items = [];
    let c = "";
    do {
      const n = Math.min(fetchLimit - items.length, 1000);
      const page = await google.get("stream/contents", { n, ...(ot && { ot }), ...(c && { c }) });
      // The item that it had last ends this page, but not the paging.
      const end = page.items.findIndex(({ id }) => id === lastId);
      items.push(...page.items.slice(0, end < 0 ? undefined : end).slice(0, fetchLimit - items.length));
      c = page.continuation;
    } while (c && items.length < fetchLimit);
    return items;
  }

  const app = {
    feeds: [],
    entries: [],
    markRead: (i) => google.post("edit-tag", { i, a: READ }),
    async sync() {
      app.feeds = (await google.get("subscription/list")).subscriptions;
      const unread = await google.ids({ s: ALL, xt: READ, n: 1000 });
      setStates(app.entries, unread, await google.ids({ s: STARRED, n: 1000 }));
      const items = await newItems();
      for (const item of items) {
        const [read, starred] = [READ, STARRED].map((one) => item.categories.includes(one));
        const [id, feed, link] = [idOfItem(item), item.origin.streamId, item.canonical[0].href];
        app.entries.push({ id, feed, title: item.title, link, html: item.summary.content, read, starred });
      }
      if (items.length > 0) [lastId, ot] = [items[0].id, Math.round(items[0].crawlTimeMsec / 1000)];
    },
  };
  return app;
}

export function fluentReaderByFever({ url, appPassword }) {
  const fever = feverClient(url, "owner", appPassword);
  const app = {
    feeds: [],
    entries: [],
    markRead: (id) => fever("", { mark: "item", as: "read", id }),
    markFeedRead: (id, before) => fever("", { mark: "feed", as: "read", id, before: before + 1 }),
    async sync() {
      app.feeds = (await fever("feeds")).feeds;
      const unread = (await fever("unread_item_ids")).unread_item_ids.split(",");
      setStates(app.entries, unread, (await fever("saved_item_ids")).saved_item_ids.split(","));
      const lastId = Math.max(0, ...app.entries.map(({ id }) => id));
      for (let below = Number.MAX_SAFE_INTEGER; below > lastId; ) {
        const { items } = await fever(`items&max_id=${below}`);
        for (const { id, feed_id: feed, title, url: link, html, is_read, is_saved } of items) {
          if (id > lastId) app.entries.push({ id, feed, title, link, html, read: !!is_read, starred: !!is_saved });
        }
        below = items.length < 50 ? 0 : Math.min(...items.map(({ id }) => id));
      }
    },
  };
  return app;
}
