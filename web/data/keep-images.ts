import { reachable } from "./api.js";
import { PICTURE_CACHES } from "./base.js";
import { recall, remember } from "./device.js";

const IMAGES_AT_ONCE = 2;

const RETRY_AFTER = 3_600_000;

const download = (path: string) => fetch(path, { priority: "low", signal: AbortSignal.timeout(60_000) });

/** Keeps the pictures in the order given until `room` is used up, or `interrupted` says that entries come first. */
export async function keepImages(
  kind: keyof typeof PICTURE_CACHES,
  paths: string[],
  room: number,
  interrupted: () => boolean,
) {
  const sizes = new Map<string, number>();
  if (!globalThis.caches) return sizes;
  const cache = await caches.open(PICTURE_CACHES[kind]);
  const had = (await recall(kind)) ?? new Map<string, number>();
  const cached = new Set((await cache.keys()).map((request) => request.url.slice(location.origin.length)));
  let used = 0;
  // What the device has counts first, so that it is never above the budget while new ones arrive.
  for (const path of paths) {
    const size = cached.has(path) ? (had.get(path) ?? (await (await cache.match(path))?.blob())?.size) : undefined;
    if (size === undefined || used + size > room) continue;
    sizes.set(path, size);
    used += size;
  }
  await Promise.all([...cached].filter((path) => !sizes.has(path)).map((path) => cache.delete(path)));
  const failed = new Map([...((await recall("failedImages")) ?? [])].filter(([, at]) => Date.now() - at < RETRY_AFTER));
  const queue = paths.filter((path) => !sizes.has(path) && !failed.has(path)).reverse();
  const work = async () => {
    for (let path = queue.pop(); path && !interrupted(); path = queue.pop()) {
      const response = await download(path);
      // It is the server that is away, and not the picture.
      if (response.status === 503 || !reachable.value) return;
      if (response.status !== 200) {
        failed.set(path, Date.now());
        continue;
      }
      const { size } = await response.clone().blob();
      // Older pictures make way for those of entries nearer the top.
      for (const last of used + size > room ? paths.slice(paths.indexOf(path) + 1).reverse() : []) {
        if (used + size <= room) break;
        if (!sizes.has(last)) continue;
        used -= sizes.get(last) ?? 0;
        sizes.delete(last);
        await cache.delete(last);
      }
      if (used + size > room) return;
      used += size;
      sizes.set(path, size);
      await cache.put(path, response);
    }
  };
  const savingData = (navigator as { connection?: { saveData: boolean } }).connection?.saveData;
  if (!savingData) await Promise.allSettled(Array.from({ length: IMAGES_AT_ONCE }, work));
  await Promise.all([remember(kind, sizes), remember("failedImages", failed)]);
  return sizes;
}
