import { GodwitError } from "../errors.js";
import { findUser } from "../store/users.js";
import { accounts } from "./accounts/index.js";
import { articles } from "./articles/index.js";
import { type Context, lazy } from "./context.js";
import { images } from "./images/index.js";
import { publications } from "./publications/index.js";
import { push } from "./push/index.js";
import type { Reader } from "./reader.js";
import { queries } from "./rules/index.js";
import { transfer } from "./transfer/index.js";

const discovery = () => import("./subscriptions/discover.js");
const entries = () => import("./entries/list.js");
const fullEntries = () => import("./entries/full.js");
const manage = () => import("./subscriptions/edit.js");
const marks = () => import("./entries/marks.js");
const notices = () => import("./notices/answer.js");
const opml = () => import("./transfer/sources/opml.js");
const subscriptions = () => import("./subscriptions/list.js");

export async function readerFor(
  shared: Omit<Context, "userId">,
  close: () => Promise<void>,
  user?: string | number,
): Promise<Reader> {
  const found = await findUser(shared.store, user);
  if (!found) throw new GodwitError("not-found", `There is no user ${user}.`);
  const context = { ...shared, userId: found.id };
  return {
    userId: found.id,
    as: (other) => readerFor(shared, close, other),
    now: () => new Date(context.now()),
    on: (name, listener) => context.events.on(found.id, name, listener),
    close,

    subscribe: lazy(context, "subscribe", () => import("./subscriptions/subscribe.js")),
    discover: lazy(context, "discover", discovery),
    fetchFeed: lazy(context, "fetchFeed", discovery),
    addSubscriptions: lazy(context, "addSubscriptions", opml),
    exportOpml: lazy(context, "exportOpml", opml),
    feeds: lazy(context, "feeds", subscriptions),
    feed: lazy(context, "feed", subscriptions),
    edit: lazy(context, "edit", manage),
    renameFolder: lazy(context, "renameFolder", manage),
    pause: lazy(context, "pause", manage),
    resume: lazy(context, "resume", manage),
    remove: lazy(context, "remove", manage),
    history: lazy(context, "history", manage),
    undoMove: lazy(context, "undoMove", manage),

    refresh: lazy(context, "refresh", () => import("./refresh/refresh.js")),
    work: lazy(context, "work", () => import("./refresh/worker.js")),
    stats: lazy(context, "stats", () => import("./subscriptions/stats.js")),
    prune: lazy(context, "prune", () => import("./entries/prune.js")),
    notices: lazy(context, "notices", notices),
    answer: lazy(context, "answer", notices),
    dismiss: lazy(context, "dismiss", notices),

    entries: lazy(context, "entries", entries),
    entryIds: lazy(context, "entryIds", entries),
    countEntries: lazy(context, "countEntries", entries),
    search: lazy(context, "search", entries),
    entry: lazy(context, "entry", fullEntries),
    fullEntries: lazy(context, "fullEntries", fullEntries),
    mark: lazy(context, "mark", marks),
    markAllRead: lazy(context, "markAllRead", marks),
    undoMarkAllRead: lazy(context, "undoMarkAllRead", marks),
    setPosition: lazy(context, "setPosition", marks),

    accounts: accounts(context),
    articles: articles(context),
    images: images(context),
    publications: publications(context),
    push: push(context),
    queries: queries(context),
    transfer: transfer(context),
  };
}
