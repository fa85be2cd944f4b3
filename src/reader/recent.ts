// Remembers what a request gave for a while, so that it is not made again.
import type { Store } from "../store/store.js";
import type { Context } from "./context.js";

/** Keeps the latest `most` values of each database for `time` milliseconds. What one user fetched says nothing to another. */
export function recentValues<Value>({ most, time }: { most: number; time: number }) {
  const byStore = new WeakMap<Store, Map<string, { value: Value; at: number }>>();
  return {
    get({ store, userId, now }: Context, key: string): Value | undefined {
      const kept = byStore.get(store)?.get(`${userId} ${key}`);
      return kept && Math.abs(now() - kept.at) < time ? kept.value : undefined;
    },
    set({ store, userId, now }: Context, key: string, value: Value): void {
      const values = byStore.get(store) ?? new Map<string, { value: Value; at: number }>();
      values.delete(`${userId} ${key}`);
      byStore.set(store, values.set(`${userId} ${key}`, { value, at: now() }));
      if (values.size > most) values.delete(values.keys().next().value ?? "");
    },
    forget: ({ store, userId }: Context, key: string) => void byStore.get(store)?.delete(`${userId} ${key}`),
  };
}
