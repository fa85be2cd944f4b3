// Gives whole entries and their earlier versions, with their HTML made safe.

import { GodwitError } from "../../errors.js";
import { compact } from "../../formats/values.js";
import type { Details } from "../../lifecycle/items.js";
import { takingTurns } from "../../store/chunks.js";
import { currentIds, fullRows } from "../../store/entry-reads.js";
import { shownLink } from "../../store/entry-scan.js";
import { mediaOf } from "../../store/search-text.js";
import { versionsOf } from "../../store/versions.js";
import type { Context } from "../context.js";
import { dateOrNull, webUrl } from "../subscriptions/list.js";
import type { EntryVersion, FullEntry, HtmlOptions } from "../types.js";
import { toSummary } from "./list.js";

/** Milliseconds of sanitising after which other requests get their turn. */
const LONGEST_TURN = 35;

/** Loaded late, as the sanitiser is large and most commands show no entry. */
export const loadEntryBody = async () => (await import("../../formats/body/entry-body.js")).entryBody;

type Row = Awaited<ReturnType<typeof fullRows>>[number];
type EntryBody = Awaited<ReturnType<typeof loadEntryBody>>;

/** A stored entry's details, and how any text of it is shown: its own, its whole article or an earlier version. */
function showing(row: Row, options: HtmlOptions, entryBody: EntryBody) {
  const details: Details = JSON.parse(row.details);
  const rewriteImage = (url: string) => options.rewriteImage?.(url, row.subscriptionId) ?? url;
  const body = ({ html, title, url }: Pick<Row, "html" | "title" | "url">, isArticle = false) => {
    const baseUrl = (isArticle ? undefined : details.baseUrl) ?? url ?? row.feedUrl;
    return entryBody(
      { html, title, url, baseUrl, image: webUrl(details.image), enclosures: details.enclosures, isArticle },
      { rewriteImage, attachments: options.attachments },
    );
  };
  return { details, rewriteImage, body };
}

/** The one exit for publishers' HTML and URLs. */
function toFullEntry(row: Row, options: HtmlOptions, entryBody: EntryBody): FullEntry {
  const { details, rewriteImage, body } = showing(row, options, entryBody);
  const { enclosures } = details;
  const image = webUrl(details.image);
  const { html, attachments } = body(row);
  return Object.assign(toSummary(row, options), {
    html,
    articleHtml: row.article === null ? null : body({ ...row, html: row.article }, true).html,
    attachments,
    updated: dateOrNull(details.updated),
    edited: row.edited,
    commentsUrl: shownLink(details.commentsUrl),
    image: image && rewriteImage(image),
    authors: (details.authors ?? []).map((author) => ({ ...author, url: webUrl(author.url) ?? undefined })),
    categories: details.categories ?? [],
    has: mediaOf(enclosures),
    enclosures: (enclosures ?? [])
      .filter(({ url }) => /^(https?|magnet):/i.test(url))
      .map(({ url, type, length }) => compact({ url, type, length })),
  });
}

export async function fullEntries(
  { store, userId }: Context,
  ids: number[],
  options: HtmlOptions = {},
): Promise<FullEntry[]> {
  const entryBody = await loadEntryBody();
  const rows = await fullRows(store, userId, await currentIds(store, ids.filter(Number.isSafeInteger)));
  const entries: FullEntry[] = [];
  const giveWay = takingTurns(LONGEST_TURN);
  for (const row of rows) {
    entries.push(toFullEntry(row, options, entryBody));
    await giveWay();
  }
  return entries;
}

export async function entry(context: Context, id: number, options?: HtmlOptions): Promise<FullEntry> {
  const [found] = await fullEntries(context, [id], options);
  if (!found) throw new GodwitError("not-found", `There is no entry ${id}.`);
  return found;
}

/** Lists the titles and texts that an entry has had. */
export async function versions(
  { store, userId }: Context,
  id: number,
  options: HtmlOptions = {},
): Promise<EntryVersion[]> {
  const [row] = await fullRows(store, userId, await currentIds(store, [id].filter(Number.isSafeInteger)));
  if (!row) throw new GodwitError("not-found", `There is no entry ${id}.`);
  const { body } = showing(row, options, await loadEntryBody());
  const stored = await versionsOf(store, [row.id]);
  return (stored.length > 0 ? stored : [{ ...row, seenAt: row.arrivedAt }]).map(({ html, title, url, seenAt }) => {
    // The version that the entry shows has no text of its own.
    const version = html === null ? row : { html, title, url };
    return { title: version.title, url: shownLink(version.url), html: body(version).html, seenAt: new Date(seenAt) };
  });
}
