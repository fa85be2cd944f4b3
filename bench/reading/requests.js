// The requests that are timed: [name, target in ms or null, a function that gives the next request].
import { createHash } from "node:crypto";
import { EDITED_EVERY, FOLDERS } from "./fill.js";
import { below, pick, word } from "./text.js";

const STATE = "user/-/state/com.google";
const DAY = 86_400;

/** `call` makes a request and gives its JSON. `filledAt` is when the last seeded entry arrived, in seconds. */
export async function requestsFor(call, { total, password, filledAt }) {
  const get = (path) => ({ path: `/api/v1/${path}` });
  const feeds = (await call(get("feeds"))).map(({ id }) => id);
  const busiest = Math.min(...feeds);
  const entry = () => 1 + below(total);
  const folder = () => `folder=Folder+${below(FOLDERS)}`;
  const page = (filter) => () => get(`entries?${filter()}`);
  const search = (text) => page(() => `query=${encodeURIComponent(text())}`);

  /** The cursor most of the way down a list. */
  async function deep(filter) {
    let left = Math.floor((await call(get(`entries/count?${filter}`))).count * 0.9);
    let after = "";
    for (; left > 0; left -= 20_000) {
      after = `&cursor=${(await call(get(`entries/ids?${filter}&limit=${Math.min(left, 20_000)}${after}`))).cursor}`;
    }
    return page(() => filter + after);
  }

  const google = (path, body) => ({ path: `/reader/api/0/${path}`, body, scheme: "GoogleLogin auth=" });
  const ids = (query) => () => google(`stream/items/ids?${query()}`);
  const since = (days) => `ot=${filledAt - days * DAY}`;
  const lastSync = Math.floor(Date.now() / 1000);
  const api_key = createHash("md5").update(`owner:${password}`).digest("hex");
  const fever = (query) => () => ({ path: `/fever/?api&${query()}`, body: `api_key=${api_key}` });
  const mark = () => ({ marks: [{ mark: pick(["read", "unread"]), ids: [total - below(total / 20)] }] });
  const run = (first) => Array.from({ length: 250 }, (_, index) => `i=${first + index}`).join("&");

  return [
    ["Page: all", 5, page(() => "")],
    ["Page: oldest first", 5, page(() => "order=oldest")],
    ["Page: unread", 5, page(() => "unread=true")],
    ["Page: read", 5, page(() => "unread=false")],
    ["Page: starred", 5, page(() => "starred=true")],
    ["Page: a feed", 5, page(() => `feed=${pick(feeds)}`)],
    ["Page: a feed's unread", 5, page(() => `feed=${pick(feeds)}&unread=true`)],
    ["Page: a feed's starred", 5, page(() => `feed=${pick(feeds)}&starred=true`)],
    ["Page: a folder", 5, page(folder)],
    ["Page: a folder's unread", 5, page(() => `${folder()}&unread=true`)],
    ["Page: a folder's read", 5, page(() => `${folder()}&unread=false`)],
    ["Page: a folder's starred", 5, page(() => `${folder()}&starred=true`)],
    ["Deep page: all", 5, await deep("")],
    ["Deep page: unread", 5, await deep("unread=true")],
    ["Deep page: the busiest feed", 5, await deep(`feed=${busiest}`)],
    ["Deep page: a folder", 5, await deep("folder=Folder+0")],
    ["One entry", 5, () => get(`entries/${entry()}`)],
    [
      "An edited entry's versions",
      15,
      () => get(`entries/${EDITED_EVERY * (1 + below(total / EDITED_EVERY))}/versions`),
    ],
    ["A mark", 5, () => ({ path: "/api/v1/entries/marks", body: mark() })],
    ["All feeds with unread counts", 20, () => get("feeds")],
    ["Search: a common word", 15, search(() => word(below(20)))],
    ["Search: a rare word", 15, search(() => word(30_000 + below(30_000)))],
    ["Search: two words", 15, search(() => `${word(below(200))} ${word(200 + below(5000))}`)],
    ["Search: a word that is nowhere", 15, search(() => "zzz")],
    ["Page: a common tag", 15, page(() => "tag=common")],
    ["Page: a rare tag", 15, page(() => "tag=rare")],
    ["Page: a common tag's unread", 15, page(() => "tag=common&unread=true")],
    ["Deep page: a common tag", 15, await deep("tag=common")],
    ["All tags with counts", null, () => get("tags")],
    ["Search: tag:", 15, search(() => pick(["tag:common", "tag:rare"]))],
    ["Search: a common category:", 15, search(() => `category:${word(below(20))}`)],
    ["Search: a rare category:", 15, search(() => `category:${word(1000 + below(1000))}`)],
    ["Search: has:", 15, search(() => pick(["has:audio", "has:video"]))],
    ["Search: is:duplicate", 15, search(() => "is:duplicate")],
    ["Search: the start of a rare word*", 15, search(() => `${word(30_000 + below(30_000)).slice(0, -2)}*`)],
    ["Search: the start of a common word*", 15, search(() => `${word(20 + below(200)).slice(0, 3)}*`)],
    ["Search: two letters*", 15, search(() => `${word(20 + below(200)).slice(0, 2)}*`)],
    ["Search: url: of one in a hundred", null, search(() => "url:/00$/")],
    ["Sync: 10,000 unread ids", 30, ids(() => `s=${STATE}/reading-list&xt=${STATE}/read&n=10000`)],
    ["Sync: starred ids", 30, ids(() => `s=${STATE}/starred&n=10000`)],
    ["Sync: ids since the last sync", 30, ids(() => `s=${STATE}/reading-list&n=1000&ot=${lastSync}`)],
    ["Sync: 1,000 ids of three months", 30, ids(() => `s=${STATE}/reading-list&n=1000&${since(90)}`)],
    ["Sync: 10,000 read ids of a month", 30, ids(() => `s=${STATE}/read&n=10000&${since(30)}`)],
    ["Sync: a feed's ids of three months", 30, ids(() => `s=feed/${pick(feeds)}&n=1000&${since(90)}`)],
    ["Sync: 250 whole entries", 100, () => google("stream/items/contents", run(1 + below(total - 250)))],
    ["Sync: subscriptions", null, () => google("subscription/list")],
    ["Fever: 50 items", null, fever(() => `items&since_id=${entry()}`)],
    ["Fever: all unread ids", null, fever(() => "unread_item_ids")],
  ];
}
