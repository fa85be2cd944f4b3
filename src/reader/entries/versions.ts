import { versionsOf } from "../../store/versions.js";
import type { Context } from "../context.js";
import { webUrl } from "../subscriptions/list.js";
import type { EntryVersion } from "../types.js";
import { entry, type HtmlOptions } from "./full.js";

/** Lists the titles and texts that an entry has had. */
export async function versions(context: Context, id: number, options: HtmlOptions = {}): Promise<EntryVersion[]> {
  const { toSafeHtml } = await import("../../formats/safe-html.js");
  const { title, url, html, arrived, feedId, id: entryId } = await entry(context, id, options);
  const rewriteImage = (image: string) => options.rewriteImage?.(image, feedId) ?? image;
  const rows = await versionsOf(context.store, [entryId]);
  if (rows.length === 0) return [{ title, url, html, seenAt: arrived }];
  return rows.map((row) => {
    const seenAt = new Date(row.seenAt);
    if (row.html === null) return { title, url, html, seenAt };
    const baseUrl = row.url ?? url ?? undefined;
    return { title: row.title, url: webUrl(row.url), html: toSafeHtml(row.html, { baseUrl, rewriteImage }), seenAt };
  });
}
