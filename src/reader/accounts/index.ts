import type { Context } from "../context.js";

export function accounts(_context: Context) {
  return {};
}

export type Accounts = ReturnType<typeof accounts>;
