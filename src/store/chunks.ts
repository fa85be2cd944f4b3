// Divides long work, so that statements stay small and other requests get their turn.

import { setImmediate } from "node:timers/promises";
import type { Insertable } from "kysely";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

const ROWS = 100;
const BATCH = { rows: 2000, characters: 8_000_000 };

/** Keeps a statement under the engines' limits on parameters, and lets requests be served between statements. */
export async function inChunks<Row>(rows: Row[], write: (chunk: Row[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS) {
    if (start > 0) await setImmediate();
    await write(rows.slice(start, start + ROWS));
  }
}

/** `dialect.insert` for any number of rows. They must all have the same columns, in the same order. */
export function insertRows<Table extends keyof Schema>(
  { db, dialect }: Session,
  table: Table,
  rows: Insertable<Schema[Table]>[],
  onConflict?: string,
): Promise<void> {
  return inChunks(rows, (chunk) => dialect.insert(db, table, chunk, { onConflict }));
}

/** Portions that suit one transaction. */
export function* inBatches<Row extends object>(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = [];
  let characters = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of Object.values(row)) if (typeof value === "string") characters += value.length;
    if (batch.length < BATCH.rows && characters < BATCH.characters) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

/** For long loops. The function that it gives returns a pause to await after `longestTurn` milliseconds of work. */
export function takingTurns(longestTurn = 8): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < longestTurn) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}
