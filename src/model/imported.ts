// The report of an import.
import { z } from "zod";
import { count, id } from "./fields.js";

const remarks = z.array(z.object({ title: z.string().optional(), reason: z.string() }));

export const imported = z.object({
  kind: z.enum(["opml", "freshrss", "google-reader", "newsboat", "miniflux", "godwit", "list"]),
  /** Ids of the new subscriptions. */
  added: z.array(id),
  /** Ids of those that the user had already. */
  existing: z.array(id),
  skipped: remarks,
  /** Of what was imported: each setting or rule that was left behind, and where a feed went that was listed twice. */
  notes: remarks,
  /** What is wrong with the source as a whole, such as a cut-off end. */
  warnings: z.array(z.string()),
  entries: z.object({
    added: count,
    /** Of those added. */
    unread: count,
    starred: count,
    /** Stored already. */
    existing: count,
    /** Of those stored already, how many took a mark from the source. */
    marked: count,
    /** `skipped` says why. */
    skipped: count,
  }),
});
export type Imported = z.infer<typeof imported>;
export type ImportKind = Imported["kind"];
