// Figures about the entries of all feeds at once.
import { newestArrivalRows } from "../../store/entry-reads.js";
import type { Context } from "../context.js";

export async function newestArrivals({ store, userId }: Context): Promise<Map<number, Date>> {
  const rows = await newestArrivalRows(store, userId);
  return new Map(rows.flatMap(({ id, arrivedAt }) => (arrivedAt === null ? [] : [[id, new Date(arrivedAt)]])));
}
