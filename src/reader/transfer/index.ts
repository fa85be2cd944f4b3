import type { Context } from "../context.js";

export function transfer(_context: Context) {
  return {};
}

export type Transfer = ReturnType<typeof transfer>;
