// Lists the titles and texts that an entry has had.
import { GodwitError } from "../../errors.js";
import { currentIds, fullRows } from "../../store/entry-reads.js";
import { versionsOf } from "../../store/versions.js";
import type { Context } from "../context.js";
import type { EntryVersion } from "../types.js";
import { type HtmlOptions, loadEntryBody, showing } from "./full.js";
import { linkOf } from "./list.js";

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
    return { title: version.title, url: linkOf(version.url), html: body(version).html, seenAt: new Date(seenAt) };
  });
}
