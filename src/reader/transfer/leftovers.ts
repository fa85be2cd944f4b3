// Names for temporary files and folders, by which the next run can tell those of a killed process and remove them.
import { randomUUID } from "node:crypto";
import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { HOUR } from "../../duration.js";
import { hasEnded, PROCESS_TAG } from "../leases.js";

/** The part of a temporary name that says whose it is. */
export const ownMark = (): string => `${PROCESS_TAG}-${randomUUID().slice(0, 8)}`;

/**
 * Removes from a folder what `pattern` matches and nobody is working on. Its one group is the mark. Where that names no
 * process of this machine, only age can tell.
 */
export async function removeLeftovers(folder: string, pattern: RegExp): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const mark = pattern.exec(name)?.[1];
    const found = mark && (await lstat(join(folder, name)).catch(() => undefined));
    if (!mark || !found) continue;
    const age = Date.now() - found.mtimeMs;
    if (hasEnded(mark) ?? age > HOUR) await rm(join(folder, name), { recursive: true, force: true }).catch(() => {});
  }
}
