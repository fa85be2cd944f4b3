import { randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { addTo } from "../../groups.js";
import { leasesOn, setLeases } from "../../store/claims.js";
import type { Store } from "../../store/store.js";

/** Names the set of processes that see each other's ids. Containers and cloned machines can share a host name. */
function thisMachine(): string {
  try {
    return readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim() + readlinkSync("/proc/self/ns/pid");
  } catch {
    return hostname();
  }
}

const MACHINE = `${thisMachine()} `;

interface Holder {
  /** The machine, the process's id, and which of its readers. */
  name: string;
  /** The feeds that its refreshes have claimed and not yet stored. */
  held: Set<number>;
}

const holders = new WeakMap<Store, Holder>();

export function holderOf(store: Store): Holder {
  const holder = holders.get(store) ?? {
    name: `${MACHINE}${process.pid} ${randomUUID().slice(0, 8)}`,
    held: new Set(),
  };
  holders.set(store, holder);
  return holder;
}

function hasEnded(name: string): boolean {
  try {
    // Signal 0 is never sent: it only asks whether the process exists.
    return !process.kill(Number.parseInt(name.slice(MACHINE.length), 10), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/**
 * Ends the leases of this machine's dead processes, and those that this one could not give back. Another machine's
 * have to run out.
 */
export async function endAbandonedLeases(store: Store): Promise<void> {
  const own = holderOf(store);
  const abandoned = new Map<string, number[]>();
  for (const { id, holder } of await leasesOn(store, MACHINE)) {
    if (holder === own.name ? own.held.has(id) : !hasEnded(holder)) continue;
    addTo(abandoned, holder, id);
  }
  for (const [holder, ids] of abandoned) await store.write([], (session) => setLeases(session, holder, ids, null));
}
