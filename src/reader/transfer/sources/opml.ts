import { GodwitError } from "../../../errors.js";
import { GARBLED } from "../../../formats/decode.js";
import { type Outline, writeOpml } from "../../../formats/opml.js";
import { parseAddress } from "../../../http/url.js";
import { pause } from "../../../lifecycle/decisions.js";
import { shorten } from "../../../lifecycle/items.js";
import { inChunks } from "../../../store/chunks.js";
import { type NewSubscription, subscriptionsAt, subscriptionsOf } from "../../../store/subscriptions.js";
import type { Context } from "../../context.js";
import { settlePrivate } from "../../outgoing.js";
import { writeChange } from "../../refresh/write-plans.js";
import { checkLength, cleanName, startSubscription } from "../../subscriptions/create.js";
import { feeds } from "../../subscriptions/list.js";
import type { Added } from "../../types.js";
import { checkCount, LIMITS } from "../limits.js";

export async function addSubscriptions(context: Context, outlines: Outline[]): Promise<Added> {
  checkCount("feeds", outlines.length, LIMITS.feeds);
  const { store, userId } = context;
  const result: Added = { added: [], existing: [], skipped: [] };
  // An old list still names the addresses that feeds have moved from.
  const moved = new Map(
    (await subscriptionsOf(store, userId)).flatMap(
      ({ id, pollState }) => pollState.identity.formerUrls?.map((url) => [url, id] as const) ?? [],
    ),
  );
  const hosts = new Map<string, Promise<boolean>>();

  async function prepare(outline: Outline): Promise<(NewSubscription & { paused?: boolean })[]> {
    try {
      const { url, credentials } = parseAddress(outline.url);
      checkLength(url);
      const names = {
        title: cleanName(outline.title && shorten(outline.title, 499)),
        folder: cleanName(outline.folder),
      };
      const { hostname } = new URL(url);
      const isPrivate = hosts.get(hostname) ?? settlePrivate(context, url);
      hosts.set(hostname, isPrivate);
      // Often it is the user's own name for the feed; the publisher's would replace it at the first poll.
      const customTitle = names.title === outline.url || names.title?.includes(GARBLED) ? null : names.title;
      return [
        {
          userId,
          url,
          credentials,
          private: await isPrivate,
          customTitle,
          folder: names.folder,
          siteUrl: outline.siteUrl,
          paused: outline.paused,
        },
      ];
    } catch (error) {
      if (!(error instanceof GodwitError)) throw error;
      result.skipped.push({ title: outline.title === outline.url ? undefined : outline.title, reason: error.message });
      return [];
    }
  }

  await inChunks(outlines, async (chunk) => {
    const prepared = (await Promise.all(chunk.map(prepare))).flat();
    await store.write([userId], async (session) => {
      const now = context.now();
      for (const { paused, ...given } of prepared) {
        const existing =
          (await subscriptionsAt(session, userId, given.url)).findLast(({ role }) => role === "feed")?.id ??
          moved.get(given.url);
        if (existing) {
          result.existing.push(existing);
          continue;
        }
        const subscription = await startSubscription(session, given, now);
        if (paused) await writeChange(session, subscription, pause(subscription), now);
        result.added.push(subscription.id);
      }
    });
  });
  return result;
}

export async function exportOpml(context: Context): Promise<string> {
  const outlines = (await feeds(context)).map(({ url, title, siteUrl, folder, status }) => ({
    url,
    title,
    siteUrl: siteUrl ?? undefined,
    folder: folder ?? undefined,
    paused: status === "paused",
  }));
  return writeOpml(outlines, { title: "Godwit subscriptions" });
}
