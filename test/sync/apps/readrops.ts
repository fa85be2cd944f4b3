// A model of Readrops' sync, after its data sources, adapters and repositories. It drops no doubles either.
import { expect } from "vitest";
import { feverKey, form, idOfItem, longId, seconds, send, state } from "../setup.js";

const [ALL, READ, UNREAD, STARRED] = ["reading-list", "read", "unread", "starred"].map(state);

function nonEmpty(text) {
  if (!text) throw new Error("Readrops fails the sync on an empty value.");
  return text.trim();
}

async function postMultipart(url, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, String(value));
  const response = await fetch(url, { method: "POST", body });
  expect(response.status).toBe(200);
  return response;
}

/** An entry that is in neither list shows as read. */
function setStates(entries, unreadIds, starredIds) {
  const [unread, starred] = [new Set(unreadIds), new Set(starredIds)];
  for (const entry of entries) {
    Object.assign(entry, { read: !unread.has(entry.remoteId), starred: starred.has(entry.remoteId) });
  }
}

/** An account of the kind FreshRSS. It never asks for a second page. */
export async function readrops({ url, appPassword, clock }) {
  const base = `${url}/readrops/api/greader.php`;
  const login = await postMultipart(`${base}/accounts/ClientLogin`, { Email: "owner", Passwd: appPassword });
  const headers = { authorization: `GoogleLogin auth=${/^Auth=(.*)/m.exec(await login.text())[1]}` };
  async function call(path, query = {}, fields = undefined) {
    const { status, body } = await send(`${base}/reader/api/0/${path}?${form(query)}`, fields, headers);
    expect(status).toBe(200);
    return body;
  }
  const T = await call("token");
  const itemsOf = async (stream, query) => (await call(`stream/contents/${stream}`, query)).items;
  const idsOf = async (query) =>
    (await call("stream/items/ids", query)).itemRefs.map(
      ({ id }) => `tag:google.com,2005:reader/item/${Number(id).toString(16).padStart(id.length, "0")}`,
    );
  let ot = 0;
  const readHere = [];

  const app = {
    feeds: [],
    entries: [],
    markRead: (id) => readHere.push(longId(id)),
    async sync() {
      const began = seconds(clock.now());
      if (readHere.length > 0) await call("edit-tag", {}, { T, a: READ, i: readHere.splice(0) });
      for (const { id } of (await call("tag/list", { output: "json" })).tags) nonEmpty(id);
      app.feeds = (await call("subscription/list", { output: "json" })).subscriptions;
      for (const feed of app.feeds) [feed.id, feed.title, feed.url].forEach(nonEmpty);
      const listed = await itemsOf(ALL, ot ? { n: 2500, ot } : { xt: [READ, STARRED], n: 2500 });
      const stars = ot ? [] : await itemsOf(STARRED, { n: 1000 });
      for (const item of [...listed.filter(({ categories }) => !categories.includes(STARRED)), ...stars]) {
        const [id, feed, link] = [idOfItem(item), item.origin.streamId, item.alternate.at(-1)?.href];
        app.entries.push({
          id,
          remoteId: item.id,
          feed,
          title: nonEmpty(item.title),
          link,
          html: item.summary.content,
        });
      }
      const unread = await idsOf({ xt: READ, s: ALL, n: 2500 });
      if (ot) expect((await idsOf({ xt: UNREAD, s: ALL, n: 2500 })).filter((id) => unread.includes(id))).toEqual([]);
      setStates(app.entries, unread, await idsOf({ s: STARRED, n: 1000 }));
      ot = began;
    },
  };
  return app;
}

/** It adds a slash to the address, and leaves out `?api`. */
export function readropsByFever({ url, appPassword }) {
  const api_key = feverKey("owner", appPassword);
  const fever = async (query) => (await postMultipart(`${url}/api/fever.php/?${query}`, { api_key })).json();
  let sinceId = 0;

  /** Pages of items, until one is empty. `next` is `Math.min` or `Math.max`. */
  async function addItems(parameter, first, next, pages) {
    let id = first;
    for (let page = 0; page < pages; page++) {
      const { items } = await fever(`items&${parameter}=${id}`);
      if (items.length === 0) break;
      for (const { id, feed_id: feed, title, url: link, html } of items) {
        app.entries.push({ id, remoteId: String(id), feed, title: nonEmpty(title), link, html });
      }
      id = next(...items.map((item) => item.id));
    }
    return id;
  }

  const app = {
    feeds: [],
    entries: [],
    markRead: (id) => fever(`mark=item&as=read&id=${id}`),
    async sync() {
      app.feeds = (await fever("feeds")).feeds;
      for (const feed of app.feeds) [feed.title, feed.url].forEach(nonEmpty);
      for (const { title } of (await fever("groups")).groups) nonEmpty(title);
      const unread = (await fever("unread_item_ids")).unread_item_ids.split(",");
      if (sinceId) sinceId = await addItems("since_id", sinceId, Math.max, Infinity);
      else {
        sinceId = unread.at(-1);
        await addItems("max_id", sinceId, Math.min, 20);
      }
      setStates(app.entries, unread, (await fever("saved_item_ids")).saved_item_ids.split(","));
    },
  };
  return app;
}
