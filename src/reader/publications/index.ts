import type { Context } from "../context.js";

export function publications(_context: Context) {
  return {};
}

export type Publications = ReturnType<typeof publications>;
