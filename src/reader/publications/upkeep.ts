import { publicationsThatPing } from "../../store/publications.js";
import type { Context } from "../context.js";
import { inRound } from "../errands.js";

/** Pings for feeds that have grown or ended by themselves, and repeats pings that failed. */
export async function publicationUpkeep(context: Context, signal: AbortSignal): Promise<void> {
  const rows = await publicationsThatPing(context.store);
  if (rows.length === 0) return;
  const [{ announce }, { fromRow }] = await Promise.all([import("./pings.js"), import("./stored.js")]);
  // One damaged row must not silence the other feeds.
  const failures: unknown[] = [];
  const jobs = rows.flatMap((row) => {
    try {
      const stored = fromRow(row);
      const url = stored.details.hub ?? stored.details.cloud;
      return url && row.userId !== null ? { url, stored, userId: row.userId } : [];
    } catch (error) {
      failures.push(error);
      return [];
    }
  });
  await inRound(jobs, signal, async ({ stored, userId }) => {
    await announce({ ...context, userId }, stored, { signal }).catch((error) => failures.push(error));
    return true;
  });
  if (failures.length > 0) throw failures[0];
}
