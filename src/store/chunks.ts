import { setImmediate } from "node:timers/promises";

const ROWS = 100;

/** Keeps a statement under the engines' limits on parameters, and lets requests be served between statements. */
export async function inChunks<Row>(rows: Row[], write: (chunk: Row[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS) {
    if (start > 0) await setImmediate();
    await write(rows.slice(start, start + ROWS));
  }
}
