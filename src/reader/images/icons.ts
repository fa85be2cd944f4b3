import { Parser } from "htmlparser2";
import { DAY } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { decodeText } from "../../formats/decode.js";
import type { RequestOptions } from "../../http/types.js";
import type { Memory } from "../../lifecycle/types.js";
import { saveIcon, storedIcon } from "../../store/icons.js";
import type { Context } from "../context.js";
import { type Picture, requestPicture, sourceOf } from "./pictures.js";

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
  parser.end(html);
  return [...icons, ...touchIcons].slice(0, 3).flatMap((href) => URL.parse(href, base ?? url)?.href ?? []);
}

/** Each place to look, with the rights that are left on the way there. */
async function* places(
  context: Context,
  source: Source,
  rights: RequestOptions,
): AsyncGenerator<[string, RequestOptions]> {
  const { iconUrl }: Memory = JSON.parse(source.memory);
  if (iconUrl) yield [iconUrl, rights];
  const site = URL.parse(source.siteUrl ?? "/", source.url)?.href ?? source.url;
  const headers = { accept: "text/html" };
  const page = await (await context.http()).request(site, { ...rights, headers, maxBytes: MOST_PAGE_BYTES });
  if (page.kind === "response" && page.status === 200) {
    const html = decodeText(page.body, page.headers["content-type"]);
    for (const url of iconLinks(html, page.url)) yield [url, { ...rights, allowPrivate: page.allowPrivate }];
  }
  yield [URL.parse("/favicon.ico", site)?.href ?? site, rights];
}

/** `undefined` when the search was cut short, and so says nothing about the site. */
async function search(context: Context, source: Source, signal?: AbortSignal): Promise<Picture | null | undefined> {
  for await (const [url, rights] of places(context, source, { ...source.rights, signal })) {
    try {
      return await requestPicture(context, url, { ...rights, maxBytes: MOST_ICON_BYTES });
    } catch (error) {
      if (!(error instanceof GodwitError)) throw error;
      if (error.code === "offline" || error.code === "aborted") return undefined;
    }
  }
  return null;
}

export async function icon(
  context: Context,
  feedId: number,
  options: { storedOnly?: boolean; signal?: AbortSignal } = {},
): Promise<Picture | null> {
  const source = await sourceOf(context, feedId);
  const row = await storedIcon(context.store, feedId);
  const kept = row?.type && row.data ? { type: row.type, bytes: Buffer.from(row.data, "base64") } : null;
  const fresh = row && Math.abs(context.now() - row.fetchedAt) < (kept ? 30 * DAY : DAY);
  // Before the first poll, the feed's host may be all that is known, and that is often not its site.
  const siteKnown = source.polledAt !== null || source.siteUrl !== null;
  if (fresh || options.storedOnly || source.role !== "feed" || !siteKnown) return kept;

  const found = await search(context, source, options.signal);
  if (found === undefined) return kept;
  const picture = found ?? kept;
  const data = picture && Buffer.from(picture.bytes).toString("base64");
  await context.store.write([context.userId], (session) =>
    saveIcon(session, { subscriptionId: feedId, type: picture?.type ?? null, data, fetchedAt: context.now() }),
  );
  return picture;
}
