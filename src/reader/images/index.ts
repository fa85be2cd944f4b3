import type { Context } from "../context.js";

export function images(_context: Context) {
  return {};
}

export type Images = ReturnType<typeof images>;
