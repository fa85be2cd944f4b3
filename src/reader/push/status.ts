// Lists the feeds that are pushed, for `godwit push`.

import { nameOf } from "../../lifecycle/change.js";
import { HUB_FAILED } from "../../lifecycle/push-trust.js";
import { channelsWhere } from "../../store/pushes.js";
import { subscriptionsOf } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { dateOrNull } from "../subscriptions/list.js";
import type { PushStatus, PushSubscription } from "./types.js";

export async function status({ store, userId, settings, now }: Context): Promise<PushStatus> {
  const feeds = new Map((await subscriptionsOf(store, userId)).map((feed) => [feed.id, feed]));
  const subscriptions = (await channelsWhere(store)).flatMap((channel): PushSubscription | [] => {
    const { kind, hub, topic, leaseUntil = 0 } = channel;
    const feed = feeds.get(channel.subscriptionId);
    if (!feed || channel.asked === "unsubscribe") return [];
    const { distrusted } = feed.pollState.push;
    const error = distrusted ? HUB_FAILED : (channel.error ?? null);
    const active = leaseUntil > now();
    return {
      feedId: feed.id,
      feedTitle: nameOf(feed),
      kind,
      hub,
      topic,
      state: active && !distrusted ? "active" : error ? "failed" : "pending",
      until: active ? new Date(leaseUntil) : null,
      lastPushAt: dateOrNull(channel.pushedAt),
      error,
    };
  });
  return { enabled: settings.publicUrl !== undefined, subscriptions };
}
