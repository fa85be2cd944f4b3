import { readdirSync, readFileSync } from "node:fs";

/** The CPU milliseconds of a process and of its children, living and dead. Linux counts in hundredths of a second. */
export function cpuOf(pid) {
  let ticks = 0;
  for (const name of readdirSync("/proc").filter(Number)) {
    try {
      const fields = readFileSync(`/proc/${name}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
      if (Number(name) === pid || fields[1] === pid) ticks += fields[11] + fields[12] + fields[13] + fields[14];
    } catch {
      // It has ended meanwhile.
    }
  }
  return ticks * 10;
}
