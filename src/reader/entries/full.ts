import { setImmediate } from "node:timers/promises";
import { GodwitError } from "../../errors.js";
import type { toSafeHtml as Sanitiser } from "../../formats/safe-html.js";
import type { Details } from "../../lifecycle/items.js";
import { currentIds, fullRows } from "../../store/entry-reads.js";
import type { Context } from "../context.js";
import { dateOrNull, webUrl } from "../subscriptions/list.js";
import type { FullEntry, HtmlOptions } from "../types.js";
import { toSummary } from "./list.js";

/** Milliseconds of sanitising after which other requests get their turn. */
const LONGEST_TURN = 35;

/** The one exit for publishers' HTML and URLs. */
function toFullEntry(
  row: Awaited<ReturnType<typeof fullRows>>[number],
  options: HtmlOptions,
  toSafeHtml: typeof Sanitiser,
): FullEntry {
  const details: Details = JSON.parse(row.details);
  const rewriteImage = (url: string) => options.rewriteImage?.(url, row.subscriptionId) ?? url;
  const safe = (html: string, baseUrl?: string) =>
    toSafeHtml(html, { baseUrl: baseUrl ?? row.url ?? row.feedUrl, rewriteImage });
  const image = webUrl(details.image);
  return Object.assign(toSummary(row), {
    html: safe(row.html, details.baseUrl),
    articleHtml: row.article === null ? null : safe(row.article),
    updated: dateOrNull(details.updated),
    edited: row.edited,
    commentsUrl: webUrl(details.commentsUrl),
    image: image && rewriteImage(image),
    authors: (details.authors ?? []).map((author) => ({ ...author, url: webUrl(author.url) ?? undefined })),
    categories: details.categories ?? [],
    enclosures: (details.enclosures ?? []).filter(({ url }) => /^(https?|magnet):/i.test(url)),
    position: row.position,
  });
}

export async function fullEntries(
  { store, userId }: Context,
  ids: number[],
  options: HtmlOptions = {},
): Promise<FullEntry[]> {
  const { toSafeHtml } = await import("../../formats/safe-html.js");
  const rows = await fullRows(store, userId, await currentIds(store, ids.filter(Number.isSafeInteger)));
  const entries: FullEntry[] = [];
  let since = performance.now();
  for (const row of rows) {
    entries.push(toFullEntry(row, options, toSafeHtml));
    if (performance.now() - since < LONGEST_TURN) continue;
    await setImmediate();
    since = performance.now();
  }
  return entries;
}

export async function entry(context: Context, id: number, options?: HtmlOptions): Promise<FullEntry> {
  const [found] = await fullEntries(context, [id], options);
  if (!found) throw new GodwitError("not-found", `There is no entry ${id}.`);
  return found;
}
