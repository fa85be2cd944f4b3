import { publicationsThatPing } from "../../store/publications.js";
import type { Context } from "../context.js";

/** Pings for feeds that have grown or ended by themselves, and repeats pings that failed. */
export async function publicationUpkeep(context: Context, signal: AbortSignal): Promise<void> {
  const failures: unknown[] = [];
  for (const row of await publicationsThatPing(context.store)) {
    if (signal.aborted || row.userId === null) continue;
    const [{ announce }, { fromRow }] = await Promise.all([import("./pings.js"), import("./stored.js")]);
    try {
      await announce({ ...context, userId: row.userId }, fromRow(row), { signal });
    } catch (error) {
      // One damaged row must not silence the feeds after it.
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
