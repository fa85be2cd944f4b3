import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // Where memory is plentiful, V8 lets the heap grow to four times what is in use. This makes it three times.
  "--heap-growing-percent=200",
  // Entries outlive a collection while their batch is stored. V8 would then take all for long-lived, and keep their documents.
  "--no-allocation-site-pretenuring",
  // Polls run much code a few thousand times, and compiling it with all that it calls costs more than it saves.
  "--max-inlined-bytecode-size-cumulative=200",
];

/** Call it once Node's own modules are loaded: a changed flag voids their cache of compiled code. */
export function tuneForPolling(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
