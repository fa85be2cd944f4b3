// A setting of V8's for the commands that poll. The library leaves its host's alone.
import { setFlagsFromString } from "node:v8";

/**
 * Where memory is plentiful, V8 lets the heap grow to four times what is in use. Collecting sooner takes a quarter off the
 * peak of a refresh. Call it once Node's own modules are loaded: a changed flag voids their cache of compiled code.
 */
export const tuneForPolling = (): void => setFlagsFromString("--heap-growing-percent=50");
