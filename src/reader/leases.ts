// A process leases the feeds and jobs that it works on, so that no other does them too. This names the process, and
// takes back what a dead one has left.
import { hash, randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { groupBy, pluck } from "../groups.js";
import { leasesOn, setLeases } from "../store/claims.js";
import type { Store } from "../store/store.js";

/** Names the set of processes that see each other's ids. Containers and cloned machines can share a host name. */
function thisMachine(): string {
  try {
    return readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim() + readlinkSync("/proc/self/ns/pid");
  } catch {
    return hostname();
  }
}

const MACHINE = `${hash("sha256", thisMachine()).slice(0, 8)}-`;
export const PROCESS_TAG = MACHINE + process.pid;

interface Holder {
  /** The machine, the process's id, and which of its readers. */
  name: string;
  /** The ids of what it has claimed and not yet finished. */
  feeds: Set<number>;
  jobs: Set<number>;
}

const holders = new WeakMap<Store, Holder>();

export function holderOf(store: Store): Holder {
  const holder = holders.get(store) ?? {
    name: `${PROCESS_TAG} ${randomUUID().slice(0, 8)}`,
    feeds: new Set(),
    jobs: new Set(),
  };
  holders.set(store, holder);
  return holder;
}

/** Of the process whose tag `name` begins with. Unknown for another machine's. */
export function hasEnded(name: string): boolean | undefined {
  if (!name.startsWith(MACHINE)) return undefined;
  try {
    // Signal 0 is never sent: it only asks whether the process exists.
    return !process.kill(Number.parseInt(name.slice(MACHINE.length), 10), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Those of this machine's dead processes, and those that this one could not give back. Another machine's run out. */
export async function endAbandonedLeases(store: Store): Promise<void> {
  const own = holderOf(store);
  for (const table of ["subscriptions", "jobs"] as const) {
    const held = table === "jobs" ? own.jobs : own.feeds;
    const abandoned = (await leasesOn(store, table, MACHINE)).filter(({ id, holder }) =>
      holder === own.name ? !held.has(id) : hasEnded(holder),
    );
    for (const [holder, rows] of groupBy(abandoned, (lease) => lease.holder))
      await store.write([], (session) => setLeases(session, table, holder, pluck(rows, "id"), null));
  }
}
