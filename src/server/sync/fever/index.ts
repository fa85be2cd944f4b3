import { sendText } from "../../compression.js";
import { limitBody } from "../../failures.js";
import type { App, Services } from "../../services.js";
import { appFeeds, UNFILED } from "../app-view.js";
import { appOf, fieldsOf, seconds } from "../call.js";
import { createFavicons } from "./favicons.js";
import { groupsOf, items, joinedIds, toFeed } from "./lists.js";
import { createMarker } from "./marks.js";

const PATHS = ["/fever", "/fever/", "/api/fever.php", "/api/fever.php/"];

/** Adds the Fever API, also where FreshRSS has it. One request may make a change and ask for several lists. */
export function feverRoutes(app: App, services: Services): void {
  const { guesses, activity } = services;
  const [favicons, applyMarks] = [createFavicons(services), createMarker()];
  /** For each app password, the highest id of an item that its app has been sent. */
  const lastSentIds = new Map<number, number>();

  app.on(["GET", "POST"], PATHS, limitBody(0.1), async (c) => {
    c.header("Cache-Control", "no-store");
    const fields = await fieldsOf(c);
    const key = fields.one("api_key");
    const identity = key && (await services.reader.accounts.byFeverKey(key));
    if (!identity) {
      if (key) guesses.missed(c.var.client);
      return c.json({ api_version: 3, auth: 0 });
    }
    const reader = await services.reader.as(identity.user.id);
    const call = { reader, fields, origin: c.var.origin, app: appOf(c) };
    const answer: Record<string, unknown> = { api_version: 3, auth: 1, last_refreshed_on_time: seconds(reader.now()) };

    const changed = await applyMarks(call, lastSentIds.get(identity.tokenId));
    if (changed) activity.tell(reader.userId, "changed");
    const wants = (name: string) => fields.has(name) || name === changed;

    if (wants("groups") || wants("feeds")) {
      const feeds = await appFeeds(call);
      const groups = groupsOf(feeds);
      if (wants("groups")) answer.groups = groups.map(({ id, folder }) => ({ id, title: folder ?? UNFILED }));
      if (wants("feeds")) answer.feeds = feeds.map(toFeed);
      answer.feeds_groups = groups.map(({ id, feedIds }) => ({ group_id: id, feed_ids: feedIds.join() }));
    }
    if (wants("favicons")) answer.favicons = await favicons(reader);
    if (wants("items")) {
      const sent = await items(call);
      const known = [lastSentIds.get(identity.tokenId), fields.whole("since_id")];
      lastSentIds.set(identity.tokenId, Math.max(...known.map((id) => id ?? 0), ...sent.map(({ id }) => id)));
      answer.items = sent;
      answer.total_items = await reader.countEntries({ withNotices: true });
    }
    if (wants("links")) answer.links = [];
    if (wants("unread_item_ids")) answer.unread_item_ids = await joinedIds(call, { unread: true });
    if (wants("saved_item_ids")) answer.saved_item_ids = await joinedIds(call, { starred: true });
    return sendText(c, JSON.stringify(answer));
  });
}
