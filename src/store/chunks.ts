import { setImmediate } from "node:timers/promises";

const ROWS = 100;
const BATCH = { rows: 2000, characters: 8_000_000 };

/** Keeps a statement under the engines' limits on parameters, and lets requests be served between statements. */
export async function inChunks<Row>(rows: Row[], write: (chunk: Row[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS) {
    if (start > 0) await setImmediate();
    await write(rows.slice(start, start + ROWS));
  }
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

/** Milliseconds of work after which other requests get their turn. */
const LONGEST_TURN = 8;

/** For long loops. The function that it gives returns a pause to await when one is due. */
export function takingTurns(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < LONGEST_TURN) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}
