import type { Context } from "../context.js";

export function articles(_context: Context) {
  return {};
}

export type Articles = ReturnType<typeof articles>;
