import type { Context } from "../context.js";

export function push(_context: Context) {
  return {};
}

export type Push = ReturnType<typeof push>;
