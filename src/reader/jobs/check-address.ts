// Finds out whether a shareable feed's address is public, and tries again while its host cannot be asked.
import { HOUR } from "../../duration.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { obstacleOf } from "../publications/addresses.js";
import { checkAddress } from "../publications/home-pages.js";
import type { JobHandler } from "./job.js";

export const checkAddressJob: JobHandler<"check-address"> = {
  polite: true,
  async run(context, { feedId }, signal) {
    const [feed] = await subscriptionsById(context.store, [feedId]);
    if (feed?.role !== "feed" || !feed.settings.shareable || feed.settings.publicAddress || obstacleOf(feed))
      return undefined;
    const result = await checkAddress(context, feed, signal);
    return result === "unreachable" && feed.status === "active" ? context.now() + 6 * HOUR : undefined;
  },
};
