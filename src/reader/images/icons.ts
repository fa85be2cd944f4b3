// Finds, fetches and stores a feed's icon.
import { setTimeout as sleep } from "node:timers/promises";
import { Parser } from "htmlparser2";
import { DAY } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { splitAtDepthLimit } from "../../formats/html-depth.js";
import type { RequestOptions } from "../../http/types.js";
import { saveIcon, storedIcon } from "../../store/icons.js";
import type { Store } from "../../store/store.js";
import type { Context } from "../context.js";
import { request } from "../outgoing.js";
import { foundIn } from "../refresh/read-page.js";
import { isPicturesFault, type Picture, requestPicture, sourceOf } from "./pictures.js";

type Source = Awaited<ReturnType<typeof sourceOf>>;

const MOST_ICON_BYTES = 500_000;
const MOST_PAGE_BYTES = 3_000_000;

/** The icons that a page names. Touch icons are large, and come last. */
function iconLinks(html: string, url: string): string[] {
  const icons: string[] = [];
  const touchIcons: string[] = [];
  let base: string | undefined;
  const parser = new Parser({
    onopentag(name, { rel = "", href }) {
      if (name === "body") parser.pause();
      if (name === "base" && href) base ??= URL.parse(href, url)?.href;
      if (name !== "link" || !href) return;
      const relations = rel.toLowerCase().split(/\s+/);
      if (relations.includes("icon")) icons.push(href);
      else if (relations.includes("apple-touch-icon")) touchIcons.push(href);
    },
  });
  parser.end(splitAtDepthLimit(html)[0]);
  return [...icons, ...touchIcons].slice(0, 3).flatMap((href) => URL.parse(href, base ?? url)?.href ?? []);
}

/** Each place to look, with the rights that are left on the way there. */
async function* places(context: Context, source: Source): AsyncGenerator<[string, RequestOptions]> {
  const { rights } = source;
  const { iconUrl } = source.pollState;
  if (iconUrl) yield [iconUrl, rights];
  const site = URL.parse(source.siteUrl ?? "/", source.url)?.href ?? source.url;
  const headers = { accept: "text/html" };
  const page = await request(context, site, { ...rights, headers, maxBytes: MOST_PAGE_BYTES });
  if (page.kind === "response" && page.status === 200) {
    for (const url of foundIn(page, (html) => iconLinks(html, page.url)))
      yield [url, { ...rights, allowPrivate: page.allowPrivate }];
  }
  yield [URL.parse("/favicon.ico", site)?.href ?? site, rights];
}

/** Finds and stores an icon. One that can no longer be found is kept. */
async function renew(context: Context, source: Source, kept: Picture | null): Promise<Picture | null> {
  let picture = kept;
  for await (const [url, rights] of places(context, source)) {
    try {
      picture = await requestPicture(context, url, { ...rights, maxBytes: MOST_ICON_BYTES });
      break;
    } catch (error) {
      if (!(error instanceof GodwitError)) throw error;
      if (!isPicturesFault(error)) return kept;
    }
  }
  const data = picture && Buffer.from(picture.bytes).toString("base64");
  await context.store.write([context.userId], (session) =>
    saveIcon(session, { subscriptionId: source.id, type: picture?.type ?? null, data, fetchedAt: context.now() }),
  );
  return picture;
}

const renewing = new WeakMap<Store, Map<number, Promise<Picture | null>>>();

export async function icon(
  context: Context,
  feedId: number,
  { patience, storedOnly, signal }: { patience?: number; storedOnly?: boolean; signal?: AbortSignal } = {},
): Promise<Picture | null> {
  const { store } = context;
  const source = await sourceOf(context, feedId, signal);
  const row = await storedIcon(store, feedId);
  const kept = row?.type && row.data ? { type: row.type, bytes: Buffer.from(row.data, "base64") } : null;
  const fresh = row && Math.abs(context.now() - row.fetchedAt) < (kept ? 30 * DAY : DAY);
  // Before the first poll, the feed's host may be all that is known, and that is often not its site.
  const siteKnown = source.polledAt !== null || source.siteUrl !== null;
  if (fresh || storedOnly || source.role !== "feed" || !siteKnown) return kept;

  const running = renewing.get(store) ?? new Map<number, Promise<Picture | null>>();
  const renewal = running.get(feedId) ?? renew(context, source, kept).finally(() => running.delete(feedId));
  renewing.set(store, running.set(feedId, renewal));
  return patience === undefined ? renewal : Promise.race([renewal, sleep(patience, kept, { ref: false })]);
}
