// Marks entries read or starred, marks all read and undoes that, and saves the place in a recording.

import { randomInt } from "node:crypto";
import { GodwitError, invalid } from "../../errors.js";
import { currentIds } from "../../store/entry-reads.js";
import { afterScan } from "../../store/entry-scan.js";
import { type Flag, markEntries, markSelected, savePosition, undoMarkAll } from "../../store/marks.js";
import type { Context } from "../context.js";
import { queueForStars } from "../destinations/queue.js";
import type { EntryFilter, Mark, Sweep } from "../types.js";
import { selectionOf, timeOf, wholeNumber } from "./filter.js";

const MARKS = new Map<Mark, { flag: Flag; set: boolean }>([
  ["read", { flag: "read", set: true }],
  ["unread", { flag: "read", set: false }],
  ["starred", { flag: "starred", set: true }],
  ["unstarred", { flag: "starred", set: false }],
]);

export async function mark(context: Context, name: Mark, given: number[], options: { at?: Date } = {}) {
  const { store, userId } = context;
  const meaning = MARKS.get(name);
  if (!meaning) throw invalid("The mark must be read, unread, starred or unstarred.");
  const madeAt = timeOf("The mark's time", options.at);
  const safeIds = given.map((id) => (Number.isSafeInteger(id) ? id : 0));
  return store.write([userId], async (session) => {
    const ids = await currentIds(session, safeIds);
    const { known, changed } = await markEntries(session, { userId, ids, ...meaning }, context.now(), madeAt);
    if (name === "starred") await queueForStars(session, userId, changed, context.now());
    const marked = new Set(known);
    return { marked: marked.size, unknown: given.filter((_, index) => !marked.has(ids[index] ?? 0)) };
  });
}

export const newUndoNumber = () => randomInt(1, 2 ** 47);

export async function markAllRead(
  context: Context,
  filter: EntryFilter = {},
  options: { undo?: number } = {},
): Promise<Sweep> {
  const selection = await afterScan(context.store, await selectionOf(context, filter));
  const undo = wholeNumber("undo", options.undo, 1) ?? newUndoNumber();
  const count = await context.store.write([context.userId], (session) =>
    markSelected(session, selection, "read", context.now(), undo),
  );
  return { count, undo };
}

export async function undoMarkAllRead({ store, userId }: Context, undo: number): Promise<number> {
  wholeNumber("undo", undo);
  return store.write([userId], (session) => undoMarkAll(session, userId, undo));
}

export async function setPosition(
  { store, userId, now }: Context,
  id: number,
  seconds: number,
  options: { at?: Date } = {},
): Promise<void> {
  const madeAt = timeOf("The position's time", options.at);
  wholeNumber("The entry's id", id);
  const position = Math.min(wholeNumber("The position", Math.round(seconds)) ?? 0, 2 ** 31 - 1);
  const found = await store.write([userId], async (session) =>
    savePosition(session, { userId, ids: await currentIds(session, [id]), position }, now(), madeAt),
  );
  if (!found) throw new GodwitError("not-found", `There is no entry ${id}.`);
}
