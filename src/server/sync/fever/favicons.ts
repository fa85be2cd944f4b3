import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../duration.js";
import type { Reader } from "../../../reader/reader.js";
import type { Services } from "../../services.js";
import { unlessGone } from "../call.js";

const WAIT = 2 * SECOND;
const CONCURRENCY = 4;
/** All icons travel in one answer. */
const MAX_BYTES = 100_000;

/** Gives a user's icons. Those not yet stored are fetched, and what is slow to come is there at the next sync. */
export function createFavicons({ stopping, log }: Services) {
  const fetching = new Map<number, Promise<unknown>>();

  function fetchAll({ images, userId }: Reader, ids: number[]): Promise<unknown> {
    const left = ids.values();
    const work = async () => {
      for (const id of left) if (!stopping.aborted) await unlessGone(images.icon(id, { signal: stopping }));
    };
    return Promise.all(Array.from({ length: CONCURRENCY }, work))
      .catch((err) => log.error({ err }, "cannot fetch icons"))
      .finally(() => fetching.delete(userId));
  }

  return async (reader: Reader) => {
    const ids = (await reader.feeds()).map(({ id }) => id);
    if (!fetching.has(reader.userId)) fetching.set(reader.userId, fetchAll(reader, ids));
    await Promise.race([fetching.get(reader.userId), sleep(WAIT, undefined, { ref: false })]);
    const favicons: { id: number; data: string }[] = [];
    for (const id of ids) {
      const icon = await unlessGone(reader.images.icon(id, { storedOnly: true }));
      if (!icon || icon.bytes.length > MAX_BYTES) continue;
      favicons.push({ id, data: `${icon.type};base64,${Buffer.from(icon.bytes).toString("base64")}` });
    }
    return favicons;
  };
}
