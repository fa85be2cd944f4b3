// Models of the apps that list ids and then fetch what they lack, and of Newsboat, which reads each feed's stream.
import { expect } from "vitest";
import { batches, expectShape, feverKey, googleClient, ITEM, idOfItem, longId, send, state } from "../setup.js";

const [ALL, READ, STARRED] = ["reading-list", "read", "starred"].map(state);
const MONTH = 30 * 86_400;
const READ_YOU = { "user-agent": "ReadYou / 0.14.2(36)" };

/** What is left of a title that is read as HTML. */
const asHtml = (text) =>
  text
    .replace(/<[a-z/][^>]*>/gi, "")
    .replace(/&(lt|gt|amp|quot|#39);/g, (_, name) => ({ lt: "<", gt: ">", amp: "&", quot: '"', "#39": "'" })[name]);

function stored(item, title = item.title) {
  expectShape(item, ITEM);
  const [id, feed, link] = [idOfItem(item), item.origin.streamId, item.canonical[0].href];
  return { id, feed, title, link, html: item.summary.content };
}

/** `moreIds` gives the ids that the app wants beside the unread and starred ones. */
async function idListApp(home, { n, size, spell, moreIds, headers = {}, title = String, checkFeed = (_feed) => {} }) {
  const google = await googleClient(home.url, "owner", home.appPassword, {}, headers);
  const T = await google.get("token");
  const app = {
    feeds: [],
    entries: [],
    markRead: (id) => google.post("edit-tag", { T, i: spell(id), a: READ }),
    async sync() {
      const { subscriptions } = await google.get("subscription/list");
      for (const feed of subscriptions) checkFeed(feed);
      app.feeds = subscriptions.map((feed) => ({ id: feed.id, title: title(feed.title) }));
      const more = await moreIds(google);
      const unread = new Set(await google.ids({ s: ALL, xt: READ, n }));
      const starred = new Set(await google.ids({ s: STARRED, n }));
      const held = new Set(app.entries.map(({ id }) => String(id)));
      const missing = [...new Set([...more, ...unread, ...starred])].filter((id) => !held.has(id));
      for (const batch of batches(missing, size)) {
        const { items } = await google.post("stream/items/contents", { T, i: batch.map(spell) });
        app.entries.push(...items.map((item) => stored(item, title(item.title))));
      }
      for (const entry of app.entries) {
        Object.assign(entry, { read: !unread.has(String(entry.id)), starred: starred.has(String(entry.id)) });
      }
    },
  };
  return app;
}

const nowIn = ({ clock }) => Math.floor(clock.now().getTime() / 1000);

export function netNewsWire(home) {
  let ot = nowIn(home) - 3 * MONTH;
  async function moreIds(google) {
    const { headers } = await google.call(`stream/items/ids?n=1000&output=json&ot=${ot}&s=${ALL}`);
    const ids = await google.ids({ s: ALL, ot, n: 1000 });
    ot = Date.parse(headers.get("date")) / 1000;
    return ids;
  }
  return idListApp(home, { n: 1000, size: 150, spell: longId, moreIds });
}

export const capyReader = (home) =>
  idListApp(home, { n: 10_000, size: 250, spell: longId, moreIds: (google) => google.ids({ s: READ, n: 10_000 }) });

const readLately = (home) => (google) => google.ids({ s: READ, ot: nowIn(home) - MONTH, n: 10_000 });

export const reeder = (home) =>
  idListApp(home, { n: 1000, size: 100, spell: (id) => longId(id).slice(-16), moreIds: readLately(home) });

export const readYou = (home) =>
  idListApp(home, {
    ...{ n: 10_000, size: 100, spell: String, moreIds: readLately(home), headers: READ_YOU, title: asHtml },
    checkFeed: ({ categories }) => expect(categories[0].label).toMatch(/./),
  });

export function readYouByFever({ url, appPassword }) {
  const api_key = feverKey("owner", appPassword);
  const fever = async (query) => (await send(`${url}/fever/?api=&${query}`, { api_key }, READ_YOU)).body;
  const app = {
    feeds: [],
    entries: [],
    markRead: (id) => fever(`mark=item&as=read&id=${id}`),
    markFeedRead: (id, before) => fever(`mark=feed&as=read&id=${id}&before=${before}`),
    async sync() {
      const { feeds, feeds_groups } = await fever("feeds");
      const grouped = feeds_groups.flatMap(({ feed_ids }) => feed_ids.split(",").map(Number));
      expect(feeds.filter(({ id }) => !grouped.includes(id))).toEqual([]);
      app.feeds = feeds.map(({ id, title }) => ({ id, title: asHtml(title) }));
      for (let more = true; more; ) {
        const { items } = await fever(`items&since_id=${app.entries.at(-1)?.id ?? ""}`);
        for (const { id, feed_id: feed, title, url: link, html } of items) {
          app.entries.push({ id, feed, title: asHtml(title), link, html });
        }
        more = items.length >= 50;
      }
      const unread = new Set((await fever("unread_item_ids")).unread_item_ids.split(","));
      const starred = new Set((await fever("saved_item_ids")).saved_item_ids.split(","));
      for (const entry of app.entries) {
        Object.assign(entry, { read: !unread.has(String(entry.id)), starred: starred.has(String(entry.id)) });
      }
    },
  };
  return app;
}

/** Its `freshrss` mode, with `freshrss-min-items 10000`. */
export async function newsboat({ url, appPassword }) {
  const google = await googleClient(url, "owner", appPassword);
  const app = {
    feeds: [],
    entries: [],
    markRead: (id) => google.post("edit-tag", `i=${longId(id)}&a=${READ}&r=${state("kept-unread")}&ac=edit&T=x`),
    async sync() {
      app.feeds = (await google.get("subscription/list")).subscriptions;
      app.entries = [];
      for (const feed of app.feeds) {
        for (const item of (await google.call(`stream/contents/${encodeURIComponent(feed.id)}?n=10000`)).body.items) {
          const [read, starred] = [READ, STARRED].map((one) => item.categories.includes(one));
          app.entries.push({ ...stored(item), read, starred });
        }
      }
    },
  };
  return app;
}
