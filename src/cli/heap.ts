import { setFlagsFromString } from "node:v8";

/**
 * For a process that goes on polling. Where memory is plentiful, V8 lets the heap grow to four times what is in use,
 * and parsed documents soon fill that with garbage. This makes it three times.
 */
export const keepHeapSmall = (): void => setFlagsFromString("--heap-growing-percent=200");
