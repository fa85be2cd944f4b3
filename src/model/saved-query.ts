// Saved searches and rules.
import { z } from "zod";
import { entrySummary } from "./entry.js";
import { count, id, text } from "./fields.js";

const actions = {
  action: z.enum(["read", "starred"]).nullable().describe("The mark that arriving entries get"),
  tag: text.nullable().describe("The tag that they get"),
  send: text.nullable().describe("The name of the destination that new entries are sent to"),
};
export const queryText = text.describe("In the search language");
const warnings = z.array(z.string()).describe("On terms that look like operators and are none");

export const savedQuery = z
  .object({ id, name: z.string(), query: z.string(), ...actions })
  .meta({ id: "SavedQuery", description: "With `action`, `tag` or `send` it is a rule" });
export type SavedQuery = z.infer<typeof savedQuery>;

/** What saving gives. The terms that it warns of are searched for as words. */
export const checkedQuery = z.object({ ...savedQuery.shape, warnings });
export type CheckedQuery = z.infer<typeof checkedQuery>;

export const queryChanges = z.strictObject({ name: text, query: queryText, ...actions }).partial();
export type QueryChanges = z.infer<typeof queryChanges>;

/** The name is the query unless given. */
export const newQuery = queryChanges.extend({ query: queryText });
export type NewQuery = z.infer<typeof newQuery>;

/** What a query matches today. `items` are the latest arrivals among them. */
export const preview = z.object({ count, unread: count, items: z.array(entrySummary), warnings });
export type Preview = z.infer<typeof preview>;

export const applied = z.object({
  /** Entries that did not have the mark or the tag before. */
  count,
  /** For `undoMarkAllRead`, where the rule marks entries read. */
  undo: count.nullable(),
});
export type Applied = z.infer<typeof applied>;
