// Adds up what polls have cost and saved, by day and by feed.
import { DAY } from "../../duration.js";
import { dayOf, sumTraffic, TRAFFIC_FIELDS } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { wholeNumber } from "../entries/filter.js";
import type { FeedRef, Stats, Traffic } from "../types.js";
import { feed, feeds } from "./list.js";

export async function stats(context: Context, options: { feed?: FeedRef; days?: number } = {}): Promise<Stats> {
  const { store, userId } = context;
  const firstDay = Math.max(dayOf(context.now()) - (wholeNumber("The number of days", options.days, 1) ?? 30) + 1, 0);
  const subscriptions = options.feed === undefined ? await feeds(context) : [await feed(context, options.feed)];
  const titles = new Map(subscriptions.map(({ id, title }) => [id, title]));
  const scope = { userId, firstDay, subscriptionId: options.feed === undefined ? undefined : subscriptions[0]?.id };
  const days = await sumTraffic(store, scope, "day");
  const byFeed = (await sumTraffic(store, scope, "subscriptionId")).filter(({ key }) => titles.has(key));
  const total = TRAFFIC_FIELDS.map((name) => [name, days.reduce((sum, day) => sum + day[name], 0)]);
  return {
    total: Object.fromEntries(total) as Traffic,
    days: days.map(({ key, ...traffic }) => ({ day: new Date(key * DAY).toISOString().slice(0, 10), ...traffic })),
    feeds: byFeed
      .map(({ key, ...traffic }) => ({ feedId: key, title: titles.get(key) ?? "", ...traffic }))
      .sort((a, b) => b.bytes - a.bytes),
  };
}
