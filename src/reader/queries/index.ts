import type { Context } from "../context.js";

export function queries(_context: Context) {
  return {};
}

export type Queries = ReturnType<typeof queries>;
